// An agent's loop. Each turn and each call is an effect, whose outcome joins the transcript.
import {
  type AgentPlan,
  askModel,
  type Brief,
  callUnlisted,
  callVerb,
  completeSession,
  type Json,
  type JsonObject,
  type ModelTurn,
  type SessionChange,
  startAgent,
  textOf,
  type ToolCall,
  type TranscriptEntry,
  type WorkOrder,
} from '@playbus/contracts';
import { type Decision, type Done, done, type Perform, perform } from '../decision';
import type { Behaviour, Situation } from '../define-step';
import { systemPrompt } from './prompt';
import { SESSION_TOOLS, type SessionTool } from './session-tools';
import { dueOf, resultOf } from './transcript';

export const DEFAULT_CALL_BUDGET = 20;

export type Assignment = {
  agent?: string;
  instructions: string;
  allowed_tools?: string[];
  output_variable?: string;
  output_schema?: JsonObject;
  max_turns?: number;
  max_tokens?: number;
  call_budget?: number;
  /** The work is the goal of the run's session. */
  isGoal?: true;
};

/** What may come while the step waits. */
type Signal =
  | Extract<TranscriptEntry, { type: 'report' }>
  | { type: 'closed'; summary: Json }
  /** The end of a stage's gate. */
  | { type?: undefined; toStage: string; outcome: string; note: string | null };

function note(...entries: TranscriptEntry[]): Decision {
  return { type: 'note', entries };
}

function planOf(input: Assignment): AgentPlan {
  return {
    agent: input.agent ?? 'analyst',
    instructions: input.instructions,
    verbs: input.allowed_tools,
    callBudget: input.call_budget ?? DEFAULT_CALL_BUDGET,
    maxTurns: input.max_turns,
    maxTokens: input.max_tokens,
  };
}

function answered(result: Json, { output_variable: name, isGoal }: Assignment): Done {
  const output = done(name === undefined ? { result } : { result, [name]: result });
  return isGoal && typeof result === 'string' ? { ...output, message: result } : output;
}

function ownTools({ isGoal }: Assignment): SessionTool[] {
  return isGoal ? SESSION_TOOLS : [];
}

function turn(input: Assignment, brief: Brief, transcript: readonly TranscriptEntry[]): Perform {
  const { instructions: task, output_schema: outputSchema, isGoal = false } = input;
  const own = ownTools(input);
  const verbs = brief.tools.filter(({ name }) => !own.some((tool) => tool.name === name));
  const tools = [...own.map(({ plan: _plan, ...tool }) => tool), ...verbs];
  const system = systemPrompt(brief, isGoal, outputSchema);
  const conversation = { system, task, tools, transcript: [...transcript], outputSchema };
  return { ...perform(askModel, conversation), uncounted: true };
}

function call(input: Assignment, { agent, role, tools }: Brief, toolCall: ToolCall): Decision {
  const { name, input: given } = toolCall;
  const failed = (code: string, message: string): Decision =>
    note(resultOf(toolCall, 'failed', { code, message }));
  if (typeof given === 'string')
    return failed('invalid_input', 'The arguments must be one JSON object.');
  const verbCall = { verb: name, input: given };
  const ofVerb = tools.some((tool) => tool.name === name)
    ? perform(callVerb, { ...verbCall, readOnly: role !== 'executor' })
    : perform(callUnlisted, verbCall);
  const planned =
    ownTools(input)
      .find((tool) => tool.name === name)
      ?.plan(given) ?? ofVerb;
  if (planned.type === 'fail') return failed(planned.code, planned.message);
  if (planned.type === 'handover') return note(resultOf(toolCall, 'done', null), planned);
  return { ...planned, agent, proposal: { waits: true, tool: name, plan: planOf(input) } };
}

export function orderOf(
  input: Assignment,
  brief: Pick<Brief, 'role' | 'guidance' | 'tools'>,
  reason: string,
): WorkOrder {
  return {
    kind: input.isGoal ? 'goal' : 'step',
    nodeId: null,
    role: brief.role,
    instructions: input.instructions,
    guidance: brief.guidance,
    verbs: brief.tools.map(({ name }) => name),
    outputSchema: input.output_schema ?? null,
    reason,
  };
}

/** What the agent last wrote beside its calls, for whoever is asked to approve one. */
function lastWords(transcript: readonly TranscriptEntry[]): string | undefined {
  const { text } = transcript.findLast((entry) => entry.type === 'turn') ?? {};
  return text?.trim().slice(0, 1000).toWellFormed() || undefined;
}

function plan(input: Assignment, { transcript }: Situation): Decision {
  const due = dueOf(transcript);
  switch (due.type) {
    case 'start':
      return perform(startAgent, planOf(input));
    case 'turn':
      return turn(input, due.brief, transcript);
    case 'call': {
      const decision = call(input, due.brief, due.call);
      return decision.type === 'perform'
        ? { ...decision, reason: lastWords(transcript) }
        : decision;
    }
    case 'answer': {
      if (!input.isGoal) return answered(due.answer, input);
      const summary = textOf(due.answer);
      return { ...perform(completeSession, { summary }), agent: due.brief.agent };
    }
    case 'outside':
      return { type: 'wait', work: orderOf(input, due.brief, due.reason) };
    case 'reported':
      return answered(due.result, input);
    case 'fail':
      return due;
  }
}

export const toolLoop: Omit<Behaviour<Assignment>, 'type'> = {
  plan,
  finish(result, input, { transcript }) {
    const due = dueOf(transcript);
    if (due.type === 'answer') return answered(due.answer, input);
    if (due.type !== 'call') {
      const entry = result as unknown as Brief | ModelTurn | { mocked: Json };
      return 'mocked' in entry ? answered(entry.mocked, input) : note(entry);
    }
    const isOwn = ownTools(input).some(({ name }) => name === due.call.name);
    if (isOwn && (result as SessionChange | null)?.awaited) return { type: 'wait' };
    return note(resultOf(due.call, 'done', result));
  },
  setback({ code, message, blocked }, { transcript }) {
    const due = dueOf(transcript);
    if (due.type === 'call')
      return note(resultOf(due.call, blocked ? 'refused' : 'failed', { code, message }));
    return due.type === 'answer' && code === 'criteria_unmet'
      ? note({ type: 'objection', text: message.replace(/ To close the session anyway.*/, '') })
      : undefined;
  },
  signal(value, input, { transcript }) {
    const signal = value as Signal;
    const due = dueOf(transcript);
    if (signal.type === 'closed') return answered(signal.summary, input);
    if (signal.type === 'report') return due.type === 'outside' ? note(signal) : undefined;
    if (due.type !== 'call') return undefined;
    return note(resultOf(due.call, signal.outcome === 'approved' ? 'done' : 'refused', value));
  },
};
