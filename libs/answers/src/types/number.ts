import { parseJson } from '@playbus/contracts';
import { couldBe, type Declaration, type Moment, type Outcome } from '../declaration';
import { gist } from '../gist';
import { numbers } from '../libraries';
import { isUnit, otherUnitAsked } from './unit';

const UNITS = (
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen ' +
  'sixteen seventeen eighteen nineteen'
).split(' ');
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const IN_WORDS = new RegExp(
  `\\b(?:(${TENS.join('|')})(?:[ -](${UNITS.slice(1, 10).join('|')}))?|(${UNITS.join('|')}))\\b`,
  'g',
);
const POWERS = new Map(Object.entries({ hundred: 2, k: 3, thousand: 3, million: 6, billion: 9 }));

const CURRENCY = '(?:(?:us|ca?|au?|nz|hk|r)?\\p{Sc}|usd|eur|gbp|chf|cad|aud|jpy|inr|sek|nok|dkk)';
const SIGN = '[-−+]|minus |negative ';
const AMOUNT = new RegExp(
  `^(?:about |around )?(?<before>${SIGN})?(?:${CURRENCY} ?(?<after>${SIGN})?)?` +
    `(?<digits>\\.?\\d(?:[\\d.,' ]*\\d)?)(?: ?(?<power>${[...POWERS.keys()].join('|')})\\b)?` +
    `(?: ?${CURRENCY}| (?<unit>[a-z]{2,})|(?<joined>kg|km|cm|mm|ml|lbs?))?$`,
  'u',
);

const EXPONENT = /^-?\d{1,100}(?:\.\d{1,100})?e[+-]?\d{1,2}$/;
const TWO_WAYS = /^[1-9]\d{0,2}\.\d{3}$/;
// The parser drops a group separator wherever it stands, so the shape has to pick the locale.
const SHAPES: [locale: string, shape: RegExp][] = [
  ['en-US', /^(?:\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?$/],
  ['de-DE', /^(?:\d+|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,\d+)?$/],
];
/** As many as a double is sure to keep. */
const MAX_DECIMAL_DIGITS = 15;
const MAX_DIGITS = 100;

const NO_NUMBER = { problem: 'Give one number, such as 12 or 1,250.50.' };
const TOO_LONG = { problem: 'That number has too many digits to keep exactly.' };

function inDigits(_words: string, tens?: string, unit?: string, alone?: string): string {
  const units = UNITS.indexOf(unit ?? alone ?? 'zero');
  // The mark keeps "two 500" from reading as 2 500.
  return `${tens ? (TENS.indexOf(tens) + 2) * 10 + units : units}\u200b`;
}

export function readNumber(
  text: string,
  { secure }: Declaration,
  { question = '' }: Moment,
): Outcome {
  // It is sent as text and nobody sees how it was read, so a PIN keeps its leading zeros.
  if (secure && /^0\d+$/.test(text)) return { value: text };
  const words = gist(text)
    .replace(/^a (?=hundred|thousand|million)/, 'one ')
    .replace(IN_WORDS, inDigits)
    .replace(/\u200b(?! ?\d)/g, '');
  if (EXPONENT.test(words)) return { value: Number(words) };
  const { before, after, digits, power = '', unit, joined } = AMOUNT.exec(words)?.groups ?? {};
  if (!digits || (before && after) || (unit && !isUnit(unit, digits))) return NO_NUMBER;
  const asked = otherUnitAsked(unit ?? joined ?? '', question);
  if (asked) return { problem: `Give the number in ${asked}.` };
  if (digits.length > MAX_DIGITS) return TOO_LONG;
  if (TWO_WAYS.test(digits)) {
    return {
      problem:
        'A dot before three digits can mark thousands or decimals. Leave it out for thousands, or add a 0 at the end for decimals.',
      detail: couldBe([digits.replace('.', ''), `${digits}0`]),
    };
  }
  const [locale] = SHAPES.find(([, shape]) => shape.test(digits)) ?? [];
  if (!locale) return NO_NUMBER;
  const sign = (before ?? after ?? '+') === '+' ? '' : '-';
  const zeros = POWERS.get(power) ?? 0;
  const [whole = '', fraction = ''] = digits.split(locale === 'en-US' ? '.' : ',');
  if (/^0*$/.test(fraction)) {
    const integer = BigInt(`${sign}0${whole.replace(/\D/g, '')}`) * 10n ** BigInt(zeros);
    return { value: parseJson(String(integer)) };
  }
  const size = new (numbers().NumberParser)(locale).parse(digits.replace(/[' ]/g, ''));
  const significant = `${whole}${fraction}`.replace(/\D/g, '').replace(/^0+|0+$/g, '');
  if (significant.length > MAX_DECIMAL_DIGITS && String(size) !== digits) return TOO_LONG;
  // Moving the exponent is exact, where 1.1 * 100 is not.
  const [mantissa, exponent] = size.toExponential().split('e');
  return { value: Number(`${sign}${mantissa}e${Number(exponent) + zeros}`) };
}
