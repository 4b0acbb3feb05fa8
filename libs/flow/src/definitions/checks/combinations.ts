import type { DefinitionKind, JsonObject, Problem } from '@playbus/contracts';
import { error } from '../problems';
import { isField } from './shape';

/** Ways to say the same thing. */
const ALTERNATIVES = [
  ['flowDefinition', 'flow', 'steps', 'action'],
  ['triggerType', 'trigger', 'triggers', 'action'],
  ['verbs', 'skills', 'url', 'tool_names'],
  ['role', 'type'],
  ['prompt', 'system_prompt_extension'],
];

const BINDING = ['action', 'event', 'target_playbook'];

/** At least one of each list. */
const NEEDED: Record<DefinitionKind, string[][]> = {
  automation: [['name'], ['flowDefinition', 'steps', 'flow', ...BINDING]],
  playbook: [['name'], ['goalTemplate', 'steps', 'flowDefinition']],
  template: [['name']],
  constants: [['name']],
  capability: [['name'], ['verbs', 'url', 'skills']],
  agent: [['name'], ['role', 'type']],
  guideline: [['name']],
};

/** Which fields need, and which rule out, which others. */
export function checkCombinations(kind: DefinitionKind, document: JsonObject): Problem[] {
  const has = (key: string): boolean => isField(kind, key) && Object.hasOwn(document, key);
  const needed = [...NEEDED[kind], ...(BINDING.some(has) ? BINDING.map((key) => [key]) : [])];
  const missing = needed
    .filter((keys) => !keys.some(has))
    .map(([first = '', second]) => {
      const names = second ? `${first} or ${second}` : first;
      return error('missing_field', [first], `${names} is required.`);
    });
  const conflicting = ALTERNATIVES.flatMap((keys) => {
    const [first, second] = keys.filter(has);
    return second
      ? [error('conflicting_fields', [second], `Write ${first} or ${second}, not both.`)]
      : [];
  });
  return [...missing, ...conflicting];
}
