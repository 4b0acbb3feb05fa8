import { beginUndo, finishUndo, type LoggedAction, undoRequest } from '@playbus/contracts';
import type { Caller } from '../edge/route';
import type { Services } from '../edge/services';

/** Governance allows it, the verb's owner does it, and governance notes it. Each part can be repeated. */
export async function undo(services: Services, caller: Caller, id: string): Promise<LoggedAction> {
  const { workspaceId, actor, requestKey } = caller;
  const wish = { workspaceId, actor, requestKey, id };
  const begun = await services.ask(beginUndo, wish);
  if ('undone' in begun) return begun.undone;
  const { conflicts } = await services.ask(undoRequest(begun.owner), begun.undo);
  return services.ask(finishUndo, { ...wish, conflicts });
}
