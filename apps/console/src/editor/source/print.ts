import { type Json, stringifyJson } from '@playbus/contracts';
import { Document, isScalar, type ParsedNode, Scalar, stringify, visit } from 'yaml';

const PRINTING = { lineWidth: 0, doubleQuotedMinMultiLineLength: Infinity };

/** Text that a block scalar or a plain one could not hold whatever follows it. */
const NEEDS_ESCAPES = /^\s.*\n|^\n|\n\s*\n$|\n[ \t]+$|\r/s;

/** Double quotes that a text needed were no choice: it may only have been half typed. */
function chosenQuotes(node?: ParsedNode | null): Scalar.Type | undefined {
  if (!isScalar(node) || !node.type?.startsWith('QUOTE')) return undefined;
  const wereNeeded = node.type === Scalar.QUOTE_DOUBLE && stringify(node.value).startsWith('"');
  return wereNeeded ? undefined : node.type;
}

function documentOf(value: Json, quoted: RegExp, like?: ParsedNode | null): Document {
  const document = new Document(value, { aliasDuplicateObjects: false });
  const quotes = chosenQuotes(like);
  visit(document, {
    Scalar(key, node) {
      if (typeof node.value !== 'string') return;
      if (quoted.test(node.value) || node.value === '<<') node.type = Scalar.QUOTE_DOUBLE;
      else if (quotes && key !== 'key' && !node.value.includes('\n')) node.type = quotes;
    },
  });
  return document;
}

/** As indented YAML, with no line break at the end. Text keeps the quotes of `like`. */
export function printBlock(value: Json, like?: ParsedNode | null): string {
  return documentOf(value, NEEDS_ESCAPES, like)
    .toString({ ...PRINTING, nullStr: '' })
    .replace(/\n$/, '');
}

/** As it may stand between brackets. JSON takes several lines if it is `spread`. */
export function printInline(
  value: Json,
  style: { isJson: boolean; spread?: boolean },
  like?: ParsedNode | null,
): string {
  if (style.isJson) return stringifyJson(value, style.spread ? 2 : undefined);
  return documentOf([value], /[\n\r]/, like)
    .toString({ ...PRINTING, collectionStyle: 'flow' })
    .trim()
    .slice(1, -1)
    .trim();
}
