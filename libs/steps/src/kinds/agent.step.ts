import { AGENT_ROLES, type Json, type JsonObject, startAgent } from '@playbus/contracts';
import { z } from 'zod';
import { sampleOf } from '../agents/sample';
import { DEFAULT_CALL_BUDGET, toolLoop } from '../agents/tool-loop';
import { defineStep } from '../define-step';
import { type Field, naming, optional, spoken } from '../fields/field';
import { count, identifier, text } from '../fields/values';

/** Taken as it is written: what a gate shows and what a save checks must not depend on a run. */
function fixed<Value>(
  schema: z.ZodType<Value>,
  expects: string,
  description: string,
): Field<Value | undefined> {
  const compile = (written: Json): (() => Value) => {
    const value = schema.parse(written);
    return () => value;
  };
  return { schema, expects, description, required: false, compile };
}

const anyName = identifier(
  'analyst, planner, executor, or an agent of the workspace. Default: analyst.',
);

/** Each role has a built-in agent. Any other is looked for on save. */
const agentName: Field<string> = {
  ...anyName,
  compile(written, reader) {
    const isRole = AGENT_ROLES.some((role) => role === `${written as string}`.trim().toLowerCase());
    return (isRole ? anyName : naming('agent', anyName)).compile(written, reader);
  },
};

const verbNames = z.array(z.string().regex(/^[\w-]{1,64}$/)).max(128);

const variableName = z
  .string()
  .regex(/^[\p{L}_][\p{L}\p{N}_-]*$/u)
  .refine((name) => name !== 'output');

function schemaFault(schema: Json): string | undefined {
  try {
    z.fromJSONSchema(schema as JsonObject);
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}

export const agent = defineStep({
  type: 'agent',
  summary:
    'Have an agent work with verbs until it has an answer. With no model set, the step waits for an outside agent or a person.',
  keyword: 'agent',
  fields: {
    agent: optional(agentName),
    instructions: spoken(text('The task. What its placeholders hold is marked as data.', 'prompt')),
    allowed_tools: fixed(
      verbNames,
      'a list of up to 128 names of verbs',
      "Narrows the agent's verbs to these.",
    ),
    output_variable: fixed(
      variableName,
      'a name other than "output"',
      'The answer is also in the output under this name.',
    ),
    output_schema: fixed(
      z.record(z.string(), z.unknown()) as z.ZodType<JsonObject>,
      'a JSON Schema',
      'The answer must fit it.',
    ),
    max_turns: optional(count('Lowers the budget of model turns.')),
    max_tokens: optional(count('Lowers the budget of tokens, in and out.')),
    call_budget: optional(
      count(`How many calls a gate just ahead grants. Default: ${DEFAULT_CALL_BUDGET}.`),
    ),
  },
  aliases: { worker_type: 'agent', role: 'agent' },
  labels: ['require_approval'],
  output: { result: 'The answer: JSON if the reply is JSON, or else its text.' },
  alsoGives: ({ output_variable: name }) => (typeof name === 'string' ? [name] : []),
  // `agent: Sum up the ticket` gives the task, where `agent: planner` names who works it.
  respell({ agent: named, ...source }): JsonObject {
    const isTask = source.instructions === undefined && typeof named === 'string';
    if (isTask && /\s/.test(named)) return { ...source, instructions: named };
    return named === undefined ? source : { ...source, agent: named };
  },
  check({ output_schema: schema, require_approval: gated }, report) {
    const fault = typeof schema === 'object' && schema && schemaFault(schema);
    if (fault) report('invalid_field', ['output_schema'], `The schema cannot be used: ${fault}`);
    if (!gated) return;
    const hint = 'Put a step with only "require_approval: true" before this one.';
    report('invalid_field', ['require_approval'], 'A gate is a step of its own.', hint);
  },
  performs: startAgent,
  usesVerbs: ({ allowed_tools: names }) => verbNames.safeParse(names).data ?? [],
  ...toolLoop,
  mock: ({ output_schema: schema }) => ({ mocked: schema ? sampleOf(schema) : 'mock' }),
});
