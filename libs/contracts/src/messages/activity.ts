import { defineRequest, type Page, type PageRequest } from '../request';

/** An event of Playbus's own, in words. */
export interface Activity {
  /** The event's. */
  id: string;
  type: string;
  text: string;
  subjectId: string | null;
  userId: string | null;
  runId: string | null;
  timestamp: string;
}

export interface ActivityQuery extends PageRequest {
  since: string;
  /** Of runs, sends and proposals, only those in this user's name. */
  userId?: string;
}

export const listActivity = defineRequest<ActivityQuery, Page<Activity>>(
  'notifications',
  'activity.list',
);
