import { couldBe, type Declaration, type Outcome } from '../declaration';
import { isDenied } from '../denial';
import { fits } from '../pattern';

/** A code may have spaces in it, as an IBAN has. */
const MAX_WORDS = 9;

interface Found {
  code: string;
  start: number;
  end: number;
}

function spellings(text: string, mayChangeCase: boolean): string[] {
  const bare = text.replace(/^[("'“‘[<]+|[)"'”’\]>.,;:!?]+$/g, '');
  const written = [text, bare, bare.replace(/^#/, '')];
  const recased = mayChangeCase
    ? written.flatMap((one) => [one.toUpperCase(), one.toLowerCase()])
    : [];
  return [...new Set([...written, ...recased])].filter((one) => one !== '');
}

/** Whole words only, so that `A1-12345` is never cut down to `A1-1234`. */
function codesIn(text: string, pattern: string, secure: boolean): Found[] {
  const words = text.split(/\s+/);
  const found: Found[] = [];
  for (let start = 0; start < words.length; start++) {
    const covered = found.at(-1)?.end ?? 0;
    const longest = Math.min(start + MAX_WORDS, words.length);
    for (let end = longest; end > Math.max(start, covered); end--) {
      const part = words.slice(start, end).join(' ');
      // Without a digit, any word of the sentence could be made to fit.
      const mayChangeCase = !secure && words.slice(start, end).every((word) => /\d/.test(word));
      const code = spellings(part, mayChangeCase).find((one) => fits(pattern, one));
      if (code === undefined) continue;
      found.push({ code, start, end });
      break;
    }
  }
  return found.filter(({ start, end }) => !isDenied(words.slice(0, start), words.slice(end)));
}

export function readCode(text: string, { pattern, secure = false }: Declaration): Outcome {
  if (!pattern) return { value: text };
  const whole = spellings(text, !secure).find((one) => fits(pattern, one));
  if (whole !== undefined) return { value: whole };
  const codes = [...new Set(codesIn(text, pattern, secure).map(({ code }) => code))];
  const [value] = codes;
  if (value === undefined) return { problem: `Give a code that fits the pattern ${pattern}` };
  if (codes.length === 1) return { value };
  return { problem: 'That has more than one code. Give just one.', detail: couldBe(codes) };
}
