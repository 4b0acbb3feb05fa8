import { closest, distance } from 'fastest-levenshtein';

/** One thing wrong with an input: where, what, and what to do about it. */
export interface Problem {
  severity: 'error' | 'warning';
  code: string;
  message: string;
  hint?: string;
  /** From the root of the input, such as `flowDefinition.nodes[2].data.url`. */
  path?: string;
  line?: number;
  column?: number;
}

export type PathSegments = readonly PropertyKey[];

/** Spells a path as `a.b[0]["odd key"]`. */
export function formatPath(segments: PathSegments): string {
  return segments.reduce<string>((path, segment) => {
    if (typeof segment === 'number') return `${path}[${segment}]`;
    const name = String(segment);
    if (!/^[\p{L}_$][\p{L}\p{N}_$-]*$/u.test(name)) return `${path}[${JSON.stringify(name)}]`;
    return path ? `${path}.${name}` : name;
  }, '');
}

export function hasErrors(problems: readonly Problem[]): boolean {
  return problems.some(({ severity }) => severity === 'error');
}

/** A "Did you mean" hint, if one of the candidates is near enough to be a slip of the hand. */
export function didYouMean(name: string, candidates: readonly string[]): string | undefined {
  if (candidates.length === 0 || name.length > 200) return undefined;
  const lowered = candidates.map((candidate) => candidate.toLowerCase());
  const nearest = closest(name.toLowerCase(), lowered);
  const edits = distance(name.toLowerCase(), nearest);
  const sharesNothing = edits >= Math.max(name.length, nearest.length);
  if (sharesNothing || edits > Math.max(2, name.length / 3)) return undefined;
  return `Did you mean "${candidates[lowered.indexOf(nearest)]}"?`;
}
