import { type HttpRequest, mapRequestParts, MASK, type SecretUse } from '@playbus/contracts';
import { CallFailed } from '@playbus/outbound';

/** An approver's edit may have moved the masks. They then count in order, if all are still there. */
function offsetsIn(text: string, uses: SecretUse[], part: string): number[] {
  if (uses.every(({ at }) => text.startsWith(MASK, at))) return uses.map(({ at }) => at);
  const offsets = [...text.matchAll(new RegExp(MASK, 'g'))].map(({ index }) => index);
  if (offsets.length === uses.length || offsets.length === 0) return offsets;
  throw new CallFailed(
    'secret_misplaced',
    `After the edit of ${part}, it is not clear which ${MASK} stands for which secret.`,
  );
}

/** The request as it is sent. It takes one pass, so what a value holds is never read again. */
export function fillRequest(
  { secrets = [], ...request }: HttpRequest,
  textOf: (use: SecretUse) => string,
): HttpRequest {
  return mapRequestParts(request, (text, part) => {
    const uses = secrets.filter((use) => use.part === part);
    let filled = '';
    let from = 0;
    for (const [index, at] of offsetsIn(text, uses, part).entries()) {
      filled += text.slice(from, at) + textOf(uses[index] as SecretUse);
      from = at + MASK.length;
    }
    return filled + text.slice(from);
  });
}
