// What an agent step asks of the execution service, and what it remembers of the answers.
import type { Json, JsonObject } from '../json';
import type { AgentRole, VerbCall, VerbInfo } from '../messages/capabilities';
import { defineVerb } from '../request';

export interface TokenUse {
  inputTokens: number;
  outputTokens: number;
}

export type Tool = Pick<VerbInfo, 'name' | 'description' | 'parameters'>;

export interface ToolCall {
  id: string;
  name: string;
  /** The model's own text if that is no JSON object. */
  input: JsonObject | string;
}

/** Who works a step, and with what. It holds until the step ends or is retried. */
export interface Brief {
  type: 'brief';
  /** Its slug. */
  agent: string;
  role: AgentRole;
  /** The agent's own prompt and its guidelines. */
  guidance: string;
  tools: Tool[];
  /** The verbs under `allowed_tools` that this agent may not have. */
  withheld: string[];
  /** Null if none is set. */
  model: string | null;
  maxTurns: number;
  maxTokens: number;
}

export interface ModelTurn {
  type: 'turn';
  text: string;
  calls: ToolCall[];
  usage: TokenUse;
  /** Of a turn with no calls: what its text was read as, or else why it cannot be used. */
  answer?: Json;
  fault?: { code: string; message: string };
}

export interface CallResult {
  type: 'result';
  callId: string;
  name: string;
  status: 'done' | 'failed' | 'refused';
  /** `{code, message}` unless it is `done`. */
  output: Json;
}

export type TranscriptEntry =
  | Brief
  | ModelTurn
  | CallResult
  /** Why the answer before it did not close the session. */
  | { type: 'objection'; text: string }
  | { type: 'handover'; reason: string }
  /** From an outside agent or a person. */
  | { type: 'report'; by: string; result?: Json; failure?: string };

/** What a gate ahead of an agent step shows. */
export interface AgentPlan {
  agent: string;
  instructions: string;
  /** Absent if the step leaves them to the agent. A gate then grants none. */
  verbs?: string[];
  /** How many calls the gate spares an approval of their own. */
  callBudget: number;
  maxTurns?: number;
  maxTokens?: number;
}

/** An agent step's first effect. `mocked` ends the step, with that as its answer. */
export const startAgent = defineVerb<AgentPlan, Brief | { mocked: Json }>(
  'execution',
  'agent.start',
  'process',
);

export interface Conversation {
  system: string;
  task: string;
  tools: Tool[];
  transcript: readonly TranscriptEntry[];
  outputSchema?: JsonObject;
}

/** Leave for `agent.start` covers it, so its arguments, which grow with each turn, are never logged. */
export const askModel = defineVerb<Conversation, ModelTurn>('execution', 'agent.turn', 'read');

/** Has no handler: governance always denies it, which puts the attempt in the action log. */
export const callUnlisted = defineVerb<VerbCall, never>('execution', 'agent.call_unlisted', 'read');

export function tokensOf(transcript: readonly TranscriptEntry[]): TokenUse & { turns: number } {
  const turns = transcript.filter((entry) => entry.type === 'turn');
  const sum = (side: keyof TokenUse): number =>
    turns.reduce((total, { usage }) => total + usage[side], 0);
  return {
    turns: turns.length,
    inputTokens: sum('inputTokens'),
    outputTokens: sum('outputTokens'),
  };
}
