import { callVerb, type JsonObject, type Verb, VERB_NAME } from '@playbus/contracts';
import { z } from 'zod';
import { perform } from '../decision';
import { defineStep, type StepKind } from '../define-step';
import { type Field, missingAs, optional } from '../fields/field';
import { object } from '../fields/values';
import { BUILT_IN_KINDS } from '../verbs/built-in';
import { outsideVerb } from '../verbs/resolve-call';

const verbName: Field<string> = {
  schema: z.string().regex(VERB_NAME),
  expects: 'the name of a verb, with no placeholder',
  description: '`playbus capability verbs` shows them.',
  required: true,
  compile: (written) => () => written as string,
};

function named({ verbId }: JsonObject): string[] {
  return typeof verbId === 'string' && VERB_NAME.test(verbId) ? [verbId] : [];
}

export const capability = defineStep({
  type: 'capability',
  summary:
    "Use a verb by its name. Its output is the verb's result. In a sequence, `tool: <verb>` with the verb's parameters says the same.",
  fields: {
    verbId: missingAs('capability_missing_verbId', verbName),
    inputMapping: optional(object("The verb's input.")),
  },
  aliases: { verb: 'verbId', input: 'inputMapping' },
  labels: ['capabilityId', 'capabilityName', 'verbLabel', 'verbKind', 'granted', 'execMode'],
  unsupported: ['connectionSelector', 'connectionId'],
  usesVerbs: named,
  // Only the workspace knows whether a capability's verb merely reads.
  performs(source) {
    const [name] = named(source);
    if (name === undefined) return callVerb;
    const own = BUILT_IN_KINDS.get(name)?.performs as Verb<never, unknown> | undefined;
    return own ?? outsideVerb({ name, risk: 'send' });
  },
  plan: ({ verbId: verb, inputMapping: input = {} }) => perform(callVerb, { verb, input }),
  mock: () => ({}),
});

export const skill: StepKind = {
  ...capability,
  type: 'skill',
  summary: "Synap's other way to write `capability`.",
  fields: { ...capability.fields, verbId: missingAs('skill_missing_ref', verbName) },
  aliases: { skillName: 'verbId', input: 'inputMapping' },
  labels: ['skillId', 'skillTitle'],
  respell: (source) =>
    source.verbId === undefined && source.skillId ? { ...source, verbId: source.skillId } : source,
};
