import { compileParts, type Evaluator, TOP } from '../evaluation/compile';
import { returningFailure } from '../evaluation/failure';
import type { Scope } from '../evaluation/scope';
import { type Expression, partsOf } from '../syntax/tree';
import { type Destination, unsafe } from './destinations';
import { urlPositions } from './url-positions';

const LEAVES_ITS_PLACE = /^(?:\.|%2e){0,2}$/i;

/** Encoding cannot protect a segment that is `.`, `..` or empty: each names another resource. */
function segmentCheck(template: Expression): (texts: string[]) => void {
  const parts = partsOf(template);
  const positions = urlPositions(parts);
  const inPath = [...parts.entries()].filter(
    ([index, part]) => part.kind !== 'literal' && positions[index] === 'path',
  );
  return (texts: string[]): void => {
    for (const [index, part] of inPath) {
      if (!LEAVES_ITS_PLACE.test(texts[index] ?? '')) continue;
      const before = texts.slice(0, index).join('').split(/[/\\]/).at(-1);
      const [after] = texts
        .slice(index)
        .join('')
        .split(/[/\\?#]/, 1);
      if (LEAVES_ITS_PLACE.test(`${before}${after}`.trimEnd())) {
        throw unsafe(part, 'would make a segment of the URL\'s path empty, "." or ".."');
      }
    }
  };
}

/**
 * Renders a template to text, once, with each value escaped for where it lands. A placeholder
 * that is a whole URL, or starts one, or is a whole JSON or form body, is taken as it is.
 */
export function compileText(
  template: Expression,
  destination: Destination = 'text',
): Evaluator<string> {
  const render = compileParts(template, destination, TOP);
  const check = destination === 'url' ? segmentCheck(template) : undefined;
  return returningFailure((scope: Scope) => {
    const texts = render(scope);
    check?.(texts);
    return texts.join('');
  });
}
