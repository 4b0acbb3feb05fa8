import type { JsonObject, Run, Session } from '@playbus/contracts';
import { renderGoal } from './goal';

/** What says how the work is done. What names the playbook or starts it is left behind. */
const KEPT = [
  'description',
  'objective',
  'goalTemplate',
  'params',
  'variables',
  'templates',
  'steps',
  'flowDefinition',
  'stages',
  'criteria',
  'expectedOutputs',
  'executor',
  'scope',
  'guardrails',
];

/** The fields of a playbook that does again what a session did. `source` is the version that it ran. */
export function promote(
  source: JsonObject,
  session: Session,
  { trigger, variables }: Pick<Run, 'trigger' | 'variables'>,
): JsonObject {
  const fields = Object.fromEntries(Object.entries(source).filter(([key]) => KEPT.includes(key)));
  const { goalTemplate, subjectProfile, expectedOutputs = [], stages = [] } = source;
  const { id: sessionId, playbookId, title, goal } = session;
  const template = { goalTemplate: goalTemplate as string | undefined, name: title };
  const given = [variables, { ...variables, ...(trigger.payload as JsonObject) }];
  if (goal && given.every((values) => renderGoal(template, values) !== goal)) {
    // It was launched with a goal of its own, in which a brace is only text.
    fields.goalTemplate = goal.replaceAll('{', '(').replaceAll('}', ')');
  }
  if (subjectProfile) {
    const { activators: _, ...subject } = subjectProfile as JsonObject;
    fields.subjectProfile = subject;
  }
  const staged = (stages as JsonObject[]).flatMap((stage) => stage.expectedOutputs ?? []);
  const expected = [...(expectedOutputs as JsonObject[]), ...(staged as JsonObject[])];
  const added = session.expectedOutputs
    .filter(({ kind, label }) => !expected.some((one) => one.kind === kind && one.label === label))
    .map(({ status: _, ...output }) => output);
  if (added.length > 0) fields.expectedOutputs = [...(expectedOutputs as JsonObject[]), ...added];
  return { ...fields, metadata: { promotedFrom: { sessionId, playbookId } } };
}
