import { randomUUID } from 'node:crypto';
import { markTestRun } from '@playbus/contracts';
import type { Caller } from '../edge/route';
import type { Services } from '../edge/services';

/** Launch as the caller that this gives: its request key is the id of the run that is marked. */
export async function asTest(services: Services, caller: Caller): Promise<Caller> {
  const { workspaceId, actor, requestKey = randomUUID() } = caller;
  await services.ask(markTestRun, { workspaceId, actor, id: requestKey });
  return { ...caller, requestKey };
}
