import { DEFAULT_LIMITS, formatPath, type PathSegments, type Problem } from '@playbus/contracts';

/** Why a text is no expression, template or filter. */
export class ParseProblem {
  constructor(
    readonly code: string,
    readonly message: string,
    /** Characters from the start of the text. */
    readonly offset: number,
    readonly hint?: string,
    /** The way to that text, when a whole JSON value was parsed. */
    readonly at: (string | number)[] = [],
  ) {}

  within(at: (string | number)[]): ParseProblem {
    return new ParseProblem(this.code, this.message, this.offset, this.hint, at);
  }

  /** As the API reports it. `base` leads to what was parsed. */
  toProblem(base: PathSegments = []): Problem {
    const { code, message, hint } = this;
    const path = formatPath([...base, ...this.at]);
    return { severity: 'error', code, message, ...(hint && { hint }), ...(path && { path }) };
  }
}

export function tooDeep(offset: number): ParseProblem {
  const message = `This nests more than ${DEFAULT_LIMITS.nesting} levels deep, which is the limit.`;
  return new ParseProblem('nested_too_deep', message, offset);
}
