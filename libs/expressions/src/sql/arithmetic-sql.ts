import { DAY_MS } from '@playbus/contracts';
import type { Arithmetic } from '../syntax/tree';
import { FIRST_INSTANT, LAST_INSTANT } from '../values/instants';
import { LARGEST_OPERAND, SMALLEST_OPERAND } from '../values/numbers';
import { AS_INSTANT, AS_NUMBER, isoText, textIn } from './readings';
import { naming } from './target';

function isOperand(number: string): string {
  return `(${number} = 0 OR abs(${number}) BETWEEN ${SMALLEST_OPERAND} AND ${LARGEST_OPERAND})`;
}

/** The cast from `float8` keeps 15 digits, as `tidy` does. */
function calculated(operator: Arithmetic): string {
  const whole = 'a = trunc(a) AND b = trunc(b)';
  const rough = `(a::float8 ${operator} b::float8)::numeric`;
  if (operator === '%') return `CASE WHEN ${whole} AND b <> 0 THEN a % b END`;
  if (operator === '/') return `CASE WHEN b <> 0 THEN ${rough} END`;
  return `CASE WHEN ${whole} THEN a ${operator} b ELSE ${rough} END`;
}

function moved(date: string, instant: string, days: string): string {
  const shift = `floor((${days})::float8 * ${DAY_MS} + 0.5)::numeric`;
  const text = isoText(
    `date '1970-01-01' + div(instant, ${DAY_MS})::int + mod(instant, ${DAY_MS})::int * interval '1 ms'`,
  );
  const isDay = `length(${textIn(date)}) = 10 AND mod(${shift}, ${DAY_MS}) = 0`;
  return naming(
    { instant: `${instant} + ${shift}`, width: `CASE WHEN ${isDay} THEN 10 ELSE 24 END` },
    `CASE WHEN instant BETWEEN ${FIRST_INSTANT} AND ${LAST_INSTANT}
      THEN to_jsonb(left(${text}, width)) END`,
  );
}

/** `operate`, from `jsonb` to `jsonb`. */
export function arithmeticSql(operator: Arithmetic, left: string, right: string): string {
  const readings: Record<string, string> = { a: AS_NUMBER.ofJson('l'), b: AS_NUMBER.ofJson('r') };
  const cases = [
    `WHEN ${isOperand('a')} AND ${isOperand('b')} THEN to_jsonb(${calculated(operator)})`,
  ];
  if (operator === '+' || operator === '-') {
    readings.x = AS_INSTANT.ofJson('l');
    readings.y = AS_INSTANT.ofJson('r');
    cases.push(
      `WHEN x IS NOT NULL AND ${isOperand('b')} THEN ${moved('l', 'x', `${operator}b`)}`,
      operator === '+'
        ? `WHEN y IS NOT NULL AND ${isOperand('a')} THEN ${moved('r', 'y', 'a')}`
        : `ELSE to_jsonb(((x - y)::float8 / ${DAY_MS})::numeric)`,
    );
  }
  return naming({ l: left, r: right }, naming(readings, `CASE ${cases.join(' ')} END`));
}
