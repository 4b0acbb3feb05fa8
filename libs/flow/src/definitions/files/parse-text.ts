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

/** Causes that the parser's own message would not lead to, told by the line that it stopped on. */
const SLIPS: [line: RegExp, message: string, hint: string][] = [
  [
    /^[\s-]*([\w-]+:\s+)?\{\{/,
    'YAML does not read a value that starts with {{ as text.',
    'Put the whole value in quotes.',
  ],
  [/^\s*```/, 'This line is a Markdown fence.', 'Remove it, and the one that closes it.'],
  [
    /^\s*\/[/*]/,
    'Neither YAML nor JSON has such comments.',
    'Remove it, or start it with # in YAML.',
  ],
  [
    /^ *\u00a0|[:-]\u00a0/,
    'This line has a no-break space where a space belongs.',
    'Type the space again.',
  ],
];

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
  isJson = false,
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
  const builder = new JsonBuilder(limits, isJson);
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
  const start = text.lastIndexOf('\n', offset - 1) + 1;
  const [line = ''] = text.slice(start, start + 200).split('\n');
  const slip = SLIPS.find(([pattern]) => pattern.test(line));
  if (slip) return { ...flaw, message: slip[1], hint: slip[2] };
  const hint =
    code === 'BLOCK_AS_IMPLICIT_KEY'
      ? 'Check the indentation, and put a text that holds ": " in quotes.'
      : undefined;
  return { ...flaw, message: `${message.slice(0, 300)}.`, hint };
}
