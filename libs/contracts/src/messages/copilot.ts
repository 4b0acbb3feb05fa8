// The copilot lives in the gateway and keeps nothing, so these are the shapes of its routes alone.
import type { JsonObject } from '../json';
import type { Problem } from '../problem';
import type { RunStatus } from './execution';
import type { WaitingQuestion } from './questions';
import type { CheckResult } from './trials';

/** The saved definition that a draft is of, if any: one of the two, as an id, slug or name. */
export interface DraftTarget {
  playbookId?: string;
  automationId?: string;
}

/** With neither `source` nor a target, it asks for a new playbook. */
export interface DraftWish extends DraftTarget {
  instruction: string;
  /** The text to edit. Beside a target, it stands in for the saved text. */
  source?: string;
}

/** A way to try a draft once it is saved. */
export interface ProposedTest {
  /** Starting values, which fit the draft's variables. */
  params: JsonObject;
  /** To its questions, in order. */
  answers: string[];
  /** What should happen, in words. */
  expect: string;
}

/** Without a target, the text is saved as a new playbook. */
export interface DraftToSave extends DraftTarget {
  source: string;
  /** The version that was edited. If there is a later one, the answer is 409. */
  version?: number;
}

export interface CopilotDraft extends DraftToSave {
  name: string;
  /** What was done, in the model's words. */
  summary: string;
  /** A unified diff from the text before, which is empty for a new playbook. */
  difference: string;
  /** Only warnings: a draft with errors is never offered. */
  problems: Problem[];
  /** Check's result for `source`. */
  check: CheckResult;
  testRun: ProposedTest | null;
  /** 1 if nothing had to be mended. */
  attempts: number;
  usage: { inputTokens: number; outputTokens: number };
}

/** What a chat remembers. Send it back as it came. It never holds an answer to a run's question. */
export interface ChatState {
  /** The turns that the model took part in. */
  history: { role: 'user' | 'copilot'; text: string }[];
  /** The run that is followed, and how many lines of it and of its children have been relayed. */
  run?: { id: string; heard: Record<string, number> };
  /** The question that the next message answers. */
  asked?: { runId: string; id: string };
}

export interface ChatWish {
  /** Leave it out to hear what the run has said since. */
  message?: string;
  /** Starts this playbook with no model involved, in place of a message. */
  playbookId?: string;
  state?: ChatState;
}

export interface ChatLine {
  /**
   * `reply` is the model's. `say`, `question` and `end` are the run's, word for word. `problem`
   * and `note` are Playbus's own.
   */
  kind: 'reply' | 'say' | 'question' | 'end' | 'problem' | 'note';
  text: string;
}

export interface ChatTurn {
  /** What is new, in order. */
  lines: ChatLine[];
  /** The next message answers it. If it is `secure`, have that typed hidden. */
  question?: WaitingQuestion;
  /** While `state.run` is set and there is no `question`, ask again with no message to hear more. */
  run?: { id: string; name: string; status: RunStatus };
  /** When the message asked for a playbook to be written or changed. It has not been saved. */
  draft?: CopilotDraft;
  state: ChatState;
}
