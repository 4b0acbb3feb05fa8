import {
  defineRequest,
  defineVerb,
  type InWorkspace,
  type Page,
  type PageRequest,
} from '../request';

/** What a step asks. */
export interface Asking {
  text: string;
  /** Who is asked. An admin may answer too. */
  userId: string;
  /** The variable that it fills. Absent for `ask_human`. */
  variable?: string;
  /** The type that an answer must have. */
  type: string;
  options?: (string | number)[];
  /** The answer is to be typed hidden. */
  secure?: boolean;
}

/** A question that is open. */
export interface Question extends Asking {
  /** Unique in its run. */
  id: string;
  /** The step that asks. A list lacks it for a question that an older version stored. */
  nodeId?: string;
  askedAt: string;
  expiresAt?: string;
  /** Why the last answer was refused. */
  problem?: string;
}

export interface WaitingQuestion extends Question {
  runId: string;
  /** Of the automation or playbook. */
  name: string;
}

/** One line of a run's conversation. */
export interface Utterance {
  kind: 'question' | 'answer' | 'refusal' | 'timeout' | 'say' | 'end';
  nodeId: string;
  text: string;
  /** Who was asked, or who answered. */
  userId?: string;
  at: string;
}

export interface SealedAnswer {
  /** The run. */
  id: string;
  questionId?: string;
  /** Sealed for `answerPurpose(id)`, since the gateway does not know which answers are secure. */
  sealed: string;
  /** Set if what is sealed is a file, in base64. */
  fileName?: string;
}

export function answerPurpose(runId: string): string {
  return `answer:${runId.toLowerCase()}`;
}

/** Finds who a step names. The question is put once that is known. */
export const addressQuestion = defineVerb<
  { user: string; question: string; options?: (string | number)[] },
  { userId: string }
>('execution', 'question.ask', 'notify');

/** `runId` takes in the runs that its steps have started. */
export const listQuestions = defineRequest<
  PageRequest & { userId?: string; runId?: string },
  Page<WaitingQuestion>
>('execution', 'question.list');

export const QUESTIONS_CHANGED = 'playbus.run.questions';

/** In the detail of `QUESTIONS_CHANGED`: the new questions of people who are not there to see them. */
export interface QuestionNotices {
  unseen: WaitingQuestion[];
}

/** The names that a playbook takes as starting values. */
export const readParamNames = defineRequest<
  InWorkspace & { playbook: string },
  { plain: string[]; secure: string[] }
>('execution', 'playbook.param_names');

/** Where the gateway keeps a secure starting value for its run, until execution has checked it. */
export function givenSlot(name: string): string {
  return `${name}:given`;
}
