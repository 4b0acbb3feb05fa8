import { DAY_MS, type Json } from '@playbus/contracts';
import type { Arithmetic } from '../syntax/tree';
import { addDays, instantOf } from './instants';
import { calculate, isOperand, type Numeric, numberOf, tidy } from './numbers';

function moved(date: Json | undefined, days: Numeric, sign: number): string | undefined {
  const instant = instantOf(date);
  if (instant === undefined || !isOperand(days)) return undefined;
  return addDays(date as string, instant, sign * Number(days));
}

/** Arithmetic on numbers and dates, which count in days. Anything else has no result. */
export function operate(
  operator: Arithmetic,
  left: Json | undefined,
  right: Json | undefined,
): Json | undefined {
  const a = numberOf(left);
  const b = numberOf(right);
  if (a !== undefined && b !== undefined) return calculate(operator, a, b);
  if (operator !== '+' && operator !== '-') return undefined;
  if (b !== undefined) return moved(left, b, operator === '+' ? 1 : -1);
  if (operator === '+') return a === undefined ? undefined : moved(right, a, 1);
  const end = instantOf(left);
  const start = instantOf(right);
  return end === undefined || start === undefined ? undefined : tidy((end - start) / DAY_MS);
}
