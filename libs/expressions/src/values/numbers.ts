import type { Json } from '@playbus/contracts';
import type { Arithmetic } from '../syntax/tree';

/** A `bigint` exactly when it is beyond 2^53, so `===` and `<` both hold between any two. */
export type Numeric = number | bigint;

/** Text that counts as a number. PostgreSQL reads the same pattern. */
export const DECIMAL = /^[-+]?[0-9]+(?:[.][0-9]+)?$/;
export const MAX_DECIMAL_LENGTH = 200;

/** Arithmetic takes 0 and magnitudes between these, where no operation can overflow. */
export const SMALLEST_OPERAND = 1e-100;
export const LARGEST_OPERAND = 10n ** 100n;

function narrow(value: bigint): Numeric {
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

/** A large double means the digits that JSON prints for it: 1e23 is a one and 23 zeros. */
function widen(value: number): Numeric | undefined {
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  if (!Number.isFinite(value)) return undefined;
  const [mantissa = '', exponent] = value.toExponential().split('e');
  const [whole, fraction = ''] = mantissa.split('.');
  return BigInt(whole + fraction.padEnd(Number(exponent), '0'));
}

/** The number that a value is, or spells in decimal. */
export function numberOf(value: Json | undefined): Numeric | undefined {
  if (typeof value === 'number') return widen(value);
  if (typeof value === 'bigint') return narrow(value);
  if (typeof value !== 'string' || value.length > MAX_DECIMAL_LENGTH) return undefined;
  if (!DECIMAL.test(value)) return undefined;
  return value.includes('.') ? widen(Number(value)) : narrow(BigInt(value));
}

export function isOperand(value: Numeric): boolean {
  const size = value < 0 ? -value : value;
  return size === 0 || (size >= SMALLEST_OPERAND && size <= LARGEST_OPERAND);
}

function isWhole(value: Numeric): boolean {
  return typeof value === 'bigint' || Number.isInteger(value);
}

/** To 15 digits, so that 0.1 + 0.2 is 0.3. A tie goes to the even digit, as in PostgreSQL. */
export function tidy(value: number): Numeric | undefined {
  const tie = /^(-?\d\.\d{13}[02468])50*(e.*)$/.exec(value.toExponential(40));
  return widen(Number(tie ? `${tie[1]}${tie[2]}` : value.toPrecision(15)) + 0);
}

function exactly(operator: '+' | '-' | '*', left: Numeric, right: Numeric): Numeric {
  if (typeof left === 'number' && typeof right === 'number') {
    const result = roughly(operator, left, right);
    if (Number.isSafeInteger(result)) return result + 0;
  }
  const [a, b] = [BigInt(left), BigInt(right)];
  return narrow(operator === '+' ? a + b : operator === '-' ? a - b : a * b);
}

function roughly(operator: '+' | '-' | '*' | '/', left: number, right: number): number {
  if (operator === '+') return left + right;
  if (operator === '-') return left - right;
  return operator === '*' ? left * right : left / right;
}

/** Whole numbers stay exact, but for division. `%` takes whole numbers only. */
export function calculate(
  operator: Arithmetic,
  left: Numeric,
  right: Numeric,
): Numeric | undefined {
  if (!isOperand(left) || !isOperand(right)) return undefined;
  if (right === 0 && (operator === '/' || operator === '%')) return undefined;
  const whole = isWhole(left) && isWhole(right);
  if (operator === '%') return whole ? narrow(BigInt(left) % BigInt(right)) : undefined;
  if (whole && operator !== '/') return exactly(operator, left, right);
  return tidy(roughly(operator, Number(left), Number(right)));
}
