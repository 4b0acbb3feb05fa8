import { type Json, type Limits, type Problem, storableText } from '@playbus/contracts';
import {
  type Document,
  isSeq,
  LineCounter,
  parseAllDocuments,
  type ParsedNode,
  type YAMLError,
} from 'yaml';
import { Positions } from './positions';
import { type Flaw, JsonBuilder } from './to-json';

/** YAML 1.2, whatever a directive says: `on` and `no` are text. JSON is a part of it. */
export const YAML_OPTIONS = {
  schema: 'core',
  intAsBigInt: true,
  stringKeys: true,
  uniqueKeys: false,
  resolveKnownTags: false,
  prettyErrors: false,
} as const;

const MAX_FLAWS = 20;

export interface ParsedDocument {
  value: Json;
  /** Its part of the text. An item of a list has none that could stand alone. */
  source: string | null;
  /** Adds the line and column that the problem's path leads to. */
  locate(problem: Problem): Problem;
}

/** Answers any text. A document with a flaw is left out, and the others are still read. */
export function parseText(
  given: string,
  limits: Limits,
): { documents: ParsedDocument[]; problems: Problem[] } {
  const text = storableText(given)
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n');
  const lineCounter = new LineCounter();
  const position = (offset: number): Pick<Problem, 'line' | 'column'> => {
    const { line, col } = lineCounter.linePos(offset);
    return { line, column: col };
  };
  let parsed: Document.Parsed[];
  try {
    parsed = parseAllDocuments(text, { ...YAML_OPTIONS, lineCounter });
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    return { documents: [], problems: [{ ...tooDeep(limits), line: 1, column: 1 }] };
  }
  const builder = new JsonBuilder(limits);
  const { flaws } = builder;
  const entry = (root: ParsedNode, value: Json, source: string | null): ParsedDocument => {
    const positions = new Positions(text, root);
    const locate = (problem: Problem): Problem => ({
      ...problem,
      ...position(positions.offsetOf(problem)),
    });
    return { value, source, locate };
  };
  let start = 0;
  const documents = parsed.flatMap(({ contents, errors, warnings, range }, index) => {
    // What follows a syntax error is mostly its echo.
    const failure = errors[0] ?? warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
    const before = flaws.length;
    if (failure) flaws.push(syntaxFlaw(failure, text, limits));
    const value = failure ? null : builder.document(contents);
    const sound = flaws.slice(before).every(({ severity }) => severity === 'warning');
    // The comments of an empty document go with the next.
    if (sound && value === null) return [];
    const source = text.slice(start, index === parsed.length - 1 ? undefined : range[2]);
    start = range[2];
    if (!sound || !contents) return [];
    if (!isSeq(contents)) return [entry(contents, value, source)];
    return (value as Json[]).map((item, place) =>
      entry(contents.items[place] as ParsedNode, item, null),
    );
  });
  const errorsFirst = flaws.toSorted((left, right) => left.severity.localeCompare(right.severity));
  const problems = errorsFirst
    .slice(0, MAX_FLAWS)
    .map(({ offset, ...flaw }): Problem => ({ ...flaw, ...position(offset) }));
  return { documents, problems };
}

function tooDeep({ nesting }: Limits): Problem {
  const message = `This nests more than ${nesting} levels deep (PLAYBUS_MAX_NESTING).`;
  return { severity: 'error', code: 'nested_too_deep', message };
}

function syntaxFlaw(
  { code, message, pos: [offset] }: YAMLError,
  text: string,
  limits: Limits,
): Flaw {
  if (code === 'RESOURCE_EXHAUSTION') return { ...tooDeep(limits), offset };
  const flaw = { severity: 'error', code: 'invalid_syntax', offset } as const;
  const end = text.indexOf('\n', offset);
  const line = text.slice(text.lastIndexOf('\n', offset - 1) + 1, end < 0 ? undefined : end);
  if (/^[\s-]*([\w-]+:\s+)?\{\{/.test(line.slice(0, 200))) {
    const hint = 'Put the whole value in quotes.';
    return { ...flaw, message: 'YAML does not read a value that starts with {{ as text.', hint };
  }
  const hint =
    code === 'BLOCK_AS_IMPLICIT_KEY'
      ? 'Check the indentation, and put a text that holds ": " in quotes.'
      : undefined;
  return { ...flaw, message: `${message.slice(0, 300)}.`, hint };
}
