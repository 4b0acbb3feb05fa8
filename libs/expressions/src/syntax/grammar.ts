import { storableText } from '@playbus/contracts';
import P, { type Parser } from 'parsimmon';
import { arithmetic, comparison, named, negative, piped, pipeCall, template } from './build';
import type { Pipe } from './build';
import { keyword, memberName, name, nested, offset, quantity, space } from './tokens';
import { symbol, token, when } from './tokens';
import { dottedPath, EACH, type Expression, junction, list, literal, not } from './tree';
import type { Segment } from './tree';

type Rule = Parser<Expression>;

// `${{ price }}` is a dollar sign and a placeholder; `{{{ x }}}` is a placeholder in braces.
const OPENING = String.raw`(?:\{\{|\$\{)(?!\{)`;
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', '%': '\\%', _: '\\_' };

export const expression: Rule = nested(() => withPipes);

function enclosed(open: string, close: string): Rule {
  return symbol(open)
    .then(expression)
    .skip(P.string(close).desc(`"${close}"`));
}

const placeholder: Rule = when(/\$/, enclosed('${', '}'), enclosed('{{', '}}')).map((inner) => ({
  kind: 'placeholder',
  inner,
}));

/** Words and placeholders, up to the end of the text or to what `stop` matches. */
function textUntil(stop: string): Parser<Expression[]> {
  const words = P.regexp(new RegExp(`[^]+?(?=${OPENING}|${stop}|$)`)).map(literal);
  const part = when(new RegExp(OPENING), placeholder, words);
  return when(new RegExp(stop), P.fail('text') as Rule, part).many();
}

function quotedBy(quote: string): Rule {
  const words = P.alt(
    P.regexp(/\\([^])/, 1).map((character) => ESCAPES[character] ?? character),
    P.string(quote + quote).result(quote),
    P.regexp(new RegExp(`[^${quote}\\\\{$]+|[{$]`)),
  ).desc('a closing quote');
  // `'{{'` is how a template spells two braces.
  const part = when(new RegExp(`${OPENING}(?!${quote})`), placeholder, words.map(literal));
  const mark = P.string(quote).desc('a closing quote');
  return part.many().wrap(mark, mark).map(template);
}

const quoted: Rule = when(/'/, quotedBy("'"), quotedBy('"'));

const quotedKey: Parser<string> = P.regexp(/'(?:[^'\\]|\\[^])*'|"(?:[^"\\]|\\[^])*"/)
  .desc('a quoted name')
  .map((text) => storableText(text.slice(1, -1).replace(/\\([^])/g, '$1')))
  .skip(space);

const segment: Parser<Segment> = P.alt<Segment>(
  P.string('.').then(memberName.map((member) => dottedPath(`.${member}`)[1] ?? member)),
  P.alt<Segment>(
    symbol('*').result(EACH),
    token(/\d{1,9}/, 'an index').map(Number),
    quotedKey,
  ).wrap(symbol('['), P.string(']').desc('"]"')),
);

const changed: Rule = P.seqMap(
  offset,
  P.alt(quotedKey, name.skip(space)).wrap(token(/changed\s*\(/i, 'a value'), symbol(')')),
  (start, field): Expression => ({ kind: 'changed', path: dottedPath(field), offset: start }),
);

const path: Rule = P.seqMap(offset, name, segment.many(), named);
const items = P.sepBy(expression, symbol(','));
const group: Rule = items
  .wrap(symbol('('), symbol(')'))
  .map((found) => (found.length === 1 && found[0] ? found[0] : list(found)));

// Without this, a date that has no quotes would be a subtraction.
const DATE = /\d{4}-\d\d-\d\d(?:T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?)?\b/;

const OPERANDS: [RegExp, Rule][] = [
  [/['"]/, quoted],
  [/\d/, when(DATE, P.regexp(DATE).map(literal), quantity)],
  [/\{\{|\$\{/, placeholder],
  [/\(/, group],
  [/\[/, items.wrap(symbol('['), symbol(']')).map(list)],
  [/changed\s*\(/i, changed],
  [/-/, symbol('-').then(nested(() => operand).map(negative))],
];

const operand: Rule = OPERANDS.reduce((rest, [start, rule]) => when(start, rule, rest), path).skip(
  space,
);

function chain(operator: RegExp, term: Rule): Rule {
  return P.seqMap(term, P.seq(token(operator, 'an operator'), term).many(), arithmetic);
}

const sum = chain(/[+-]/, chain(/[*/%]/, operand));

/** From comparison up to OR, over the given kind of value. */
function logic(value: Rule): Rule {
  const membership = keyword(String.raw`not[\s-]+in|in|(?:not\s+)?contains(?:-any)?`);
  const commaList = P.sepBy1(value, symbol(',')).map((found) =>
    found.length === 1 && found[0] ? found[0] : list(found),
  );
  const test = P.alt<[string, Expression]>(
    P.seq(token(/={1,3}|!==?|<>|[<>]=?/, 'an operator'), value),
    P.seq(membership, commaList),
    P.seq(keyword(String.raw`(?:not\s+)?like`), value),
    P.seq(keyword(String.raw`is(?:\s+not)?`), token(/null\b/i, 'NULL').result(literal(null))),
  );
  const compared = P.seqMap(offset, value, test.atMost(1), (start, left, [found]) =>
    found ? comparison(start, left, ...found) : left,
  );
  const NOT = /!|not(?![\p{L}\p{N}_.])/iu;
  const negated: Rule = when(NOT, token(NOT, 'NOT').then(nested(() => negated).map(not)), compared);
  const all = P.sepBy1(negated, keyword('and').or(token(/&&/, 'an operator')));
  return P.sepBy1(
    all.map((found) => junction('and', found)),
    keyword('or').or(token(/\|\|/, 'an operator')),
  ).map((found) => junction('or', found));
}

// The argument of `filter:` ends at the next bar, so pipes in it need parentheses.
const withoutPipes: Rule = nested(() => logic(sum));

function trimmed(parts: Expression[]): Expression {
  const last = parts.at(-1);
  if (last?.kind !== 'literal' || typeof last.value !== 'string') return template(parts);
  return template([...parts.slice(0, -1), literal(last.value.trimEnd())]);
}

/** `mapping` reads the argument of `map:`. */
function pipes(mapping: Rule): Parser<Pipe[]> {
  const argumentsOf = (pipe: string): Parser<Expression[]> => {
    if (pipe === 'filter') return withoutPipes.times(1);
    return pipe === 'map' ? mapping.times(1) : P.sepBy1(operand, symbol(','));
  };
  const call = P.seq(offset, token(/[\w-]+/, 'the name of a pipe')).chain(([start, pipe]) =>
    when(/:/, symbol(':').then(argumentsOf(pipe)), P.succeed<Expression[]>([])).map((args) =>
      pipeCall(start, pipe, args),
    ),
  );
  return token(/\|(?!\|)/, 'an operator')
    .then(call)
    .many();
}

const withPipes: Rule = logic(P.seqMap(sum, pipes(sum), piped));

export const wholeTemplate: Rule = textUntil('$').map(template);

const UNQUOTED_TEMPLATE = new RegExp(`(?!['"])[^|]*?${OPENING}`);

export const wholeTransform: Rule = P.seqMap(
  textUntil(String.raw`\s\|\s|(?<=\}\})\s?\|`).skip(space),
  pipes(when(UNQUOTED_TEMPLATE, textUntil(String.raw`\|`).map(trimmed), sum)),
  (parts, calls) => {
    const input = trimmed(parts);
    // Out of its braces, so that a `default` further on can still cover a missing value.
    const inner = piped(input.kind === 'placeholder' ? input.inner : input, calls);
    return inner.kind === 'literal' ? inner : { kind: 'placeholder', inner };
  },
);
