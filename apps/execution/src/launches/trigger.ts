import type { Entity, JsonObject } from '@playbus/contracts';
import { flowRecord } from '@playbus/steps';

/** What a flow reads as `trigger` when a person or a step has started its playbook. */
export function playbookTrigger(
  params: JsonObject,
  subjectId: string | undefined,
  subject: Entity | undefined,
): JsonObject {
  const payload = subjectId === undefined ? params : { ...params, subjectId };
  return subject ? { payload, record: flowRecord(subject) } : { payload };
}
