import { DEFAULT_LIMITS, storableText } from '@playbus/contracts';
import P, { type Parser, type Reply } from 'parsimmon';
import { expression, wholeTemplate, wholeTransform } from './grammar';
import { ParseProblem, tooDeep } from './parse-problem';
import { readAt, space } from './tokens';
import { children, type Expression, literal } from './tree';

const EXPECTED = ['a closing quote', 'the name of a pipe', 'a value', 'a name', 'an index', 'NULL'];
const CLOSERS = ['"}}"', '"}"', '")"', '"]"'];

function unexpected(text: string, { furthest, expected }: Reply<unknown>): ParseProblem {
  const rest = text.slice(furthest, furthest + 20).split('\n')[0];
  const found = furthest < text.length ? `found "${rest}"` : 'the text ends';
  const wanted = [...EXPECTED, ...CLOSERS].find((one) => expected.includes(one)) ?? 'an operator';
  const hint = rest?.startsWith('(')
    ? 'There are no functions but changed(). Use a pipe, as in "tags | length".'
    : undefined;
  const message = storableText(`Expected ${wanted} at character ${furthest + 1}, but ${found}.`);
  return new ParseProblem('bad_expression', message, furthest, hint);
}

/** A long chain, such as `1 + 1 + …` or `a.a.a…`, nests without any brackets. */
function nestsDeeper(node: Expression, levels: number): boolean {
  if ('path' in node) return node.path.length > DEFAULT_LIMITS.nesting;
  return children(node).some((child) => levels === 0 || nestsDeeper(child, levels - 1));
}

function parser(rule: Parser<Expression>): (text: string) => Expression | ParseProblem {
  const whole = rule.skip(P.eof);
  return (text: string): Expression | ParseProblem => {
    try {
      const reply = readAt(whole, text, 0);
      if (!reply.status) return unexpected(text, reply);
      const tree = reply.value as Expression;
      return nestsDeeper(tree, DEFAULT_LIMITS.nesting) ? tooDeep(0) : tree;
    } catch (problem) {
      if (problem instanceof ParseProblem) return problem;
      if (!(problem instanceof RangeError)) throw problem;
      // The regular expression engine gives up on a single token of several megabytes.
      return new ParseProblem('bad_expression', 'A name in this text is far too long.', 0);
    }
  };
}

const readExpression = parser(space.then(expression));
const readTemplate = parser(wholeTemplate);
const readTransform = parser(wholeTransform);

/** A condition, a filter or a value without braces: `amount > {{ floor }} AND stage != 'won'`. */
export function parseExpression(text: string): Expression | ParseProblem {
  return readExpression(text);
}

/** Text with placeholders. Gives a `literal`, a lone `placeholder`, or `text`. */
export function parseTemplate(text: string): Expression | ParseProblem {
  return /\{\{|\$\{/.test(text) ? readTemplate(text) : literal(storableText(text));
}

/** A template with pipes after it: `{{ steps.find.rows }} | filter:item.open | slice:3`. */
export function parseTransform(text: string): Expression | ParseProblem {
  return readTransform(text.trimEnd());
}
