import type { Json } from '../json';
import { defineRequest, type Page, type PageRequest } from '../request';
import type { RunnableKind } from './definitions';

/** A way for a person to start an active playbook or automation. */
export interface Button {
  kind: RunnableKind;
  /** Of the playbook or automation. */
  id: string;
  name: string;
  label: string;
  surfaces: string[];
  /** The kind of entity that it is for, if it names one. */
  profileSlug: string | null;
  /** It is for a selection of records, of any kind, and for nothing else. */
  bulkOnly?: true;
  /** What its run can be given. */
  params: {
    name: string;
    type: string;
    label?: string;
    options?: (string | number)[];
    default?: Json;
    required?: boolean;
  }[];
}

export interface ButtonFilter {
  /** Singular or plural, in any letter case. */
  profileSlug?: string;
  surface?: string;
}

/** Oldest first, so that a button keeps its place. */
export const listButtons = defineRequest<PageRequest & ButtonFilter, Page<Button>>(
  'definitions',
  'button.list',
);
