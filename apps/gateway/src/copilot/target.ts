import { type DraftTarget, invalidField, type RunnableKind } from '@playbus/contracts';
import { Refused } from '../edge/errors';
import { segment } from '../mcp/own-api';

/** The kind and the route of the saved definition that a draft is of. */
export function locateTarget(
  target: DraftTarget,
): { kind: RunnableKind; path: string } | undefined {
  const [kind, second] = (['playbook', 'automation'] as const).filter((it) => target[`${it}Id`]);
  if (second) {
    const advice = 'Send either playbookId or automationId.';
    throw new Refused(invalidField('automationId', 'invalid_request', advice));
  }
  return kind && { kind, path: `/${kind}s/${segment(`${kind}Id`, target[`${kind}Id`])}` };
}
