import { styleText } from 'node:util';

type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';

/** What can be printed. Styles travel beside the text, so the text itself is always escaped. */
export type Text = string | { style: Style; text: string };

// Control characters, line separators, and the marks that reorder the text around them.
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Spells out whatever a terminal would obey instead of show. A line of JSON keeps its meaning. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => {
    const code = character.charCodeAt(0).toString(16).padStart(4, '0');
    return SHORT_ESCAPES[character] ?? `\\u${code}`;
  });
}

export function styled(style: Style, text: string): Text {
  return { style, text };
}

export function render(part: Text, stream: NodeJS.WriteStream = process.stdout): string {
  if (typeof part === 'string') return printable(part);
  const text = printable(part.text);
  return stream.isTTY && stream.hasColors() ? styleText(part.style, text) : text;
}
