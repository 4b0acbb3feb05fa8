import { type Reference, references } from '../syntax/references';
import { type Expression, partsOf } from '../syntax/tree';
import { urlPositions } from './url-positions';

function hostPlaceholders(url: Expression): Expression[] {
  const parts = partsOf(url);
  const positions = urlPositions(parts);
  return parts.filter(
    (part, index) =>
      part.kind !== 'literal' && (positions[index] === 'start' || positions[index] === 'host'),
  );
}

/** What chooses a URL template's host, so that a caller can see whether constants alone do. */
export function hostReferences(url: Expression): Reference[] {
  return hostPlaceholders(url).flatMap(references);
}
