import { DAY_MS, HOUR_MS } from '@playbus/contracts';
import { A_DURATION, durationSchema, millisecondsOf } from '@playbus/steps';
import { z } from 'zod';
import type { FailurePolicy } from '../model';
import { checkValue } from './check-value';
import type { Findings } from './context';
import type { Written } from './draft';

const MAX_ATTEMPTS = 100;
const MAX_TIMEOUT_MS = HOUR_MS;

export const DEFAULT_POLICY: FailurePolicy = {
  attempts: 5,
  timeoutMs: 30_000,
  continueOnError: false,
};

const retries = z
  .int()
  .min(0)
  .max(MAX_ATTEMPTS - 1);

const retry = z.union([
  z.literal(false),
  retries,
  z.strictObject({
    attempts: z.int().min(1).max(MAX_ATTEMPTS).optional(),
    delay: durationSchema.optional(),
  }),
]);

const timeout = durationSchema.refine(
  (text) => millisecondsOf(text) > 0 && millisecondsOf(text) <= MAX_TIMEOUT_MS,
);

const errorHandling = z.strictObject({
  continueOnError: z.boolean().optional(),
  maxRetries: retries.optional(),
  retryDelay: z
    .number()
    .min(0)
    .max(30 * DAY_MS)
    .optional(),
});

interface Option {
  schema: z.ZodType;
  expects: string;
  read(value: unknown): Partial<FailurePolicy>;
}

/** The keys that every step takes. A later one overrides an earlier one. */
export const POLICY_OPTIONS: Record<string, Option> = {
  errorHandling: {
    schema: errorHandling,
    expects: 'continueOnError, maxRetries and retryDelay (in milliseconds)',
    read(value) {
      const { continueOnError, maxRetries, retryDelay } = errorHandling.parse(value);
      const attempts = maxRetries === undefined ? undefined : maxRetries + 1;
      return { continueOnError, attempts, delayMs: retryDelay && Math.round(retryDelay) };
    },
  },
  retry: {
    schema: retry,
    expects: `false, a number of retries below ${MAX_ATTEMPTS}, or "attempts" and "delay" (${A_DURATION})`,
    read(value) {
      const given = retry.parse(value);
      if (typeof given !== 'object') return { attempts: Number(given) + 1 };
      return {
        attempts: given.attempts,
        delayMs: given.delay === undefined ? undefined : millisecondsOf(given.delay),
      };
    },
  },
  timeout: {
    schema: timeout,
    expects: 'a duration such as 10s or 2m, of up to one hour',
    read: (value) => ({ timeoutMs: millisecondsOf(value as string) }),
  },
};

export function readPolicy(written: readonly Written[], findings: Findings): FailurePolicy {
  const settings = Object.entries(POLICY_OPTIONS).flatMap(([name, option]) => {
    const given = written.find((one) => one.name === name && one.value !== null);
    if (!given || !checkValue(given, option.schema, option.expects, findings)) return [];
    return Object.entries(option.read(given.value)).filter(([, setting]) => setting !== undefined);
  });
  return { ...DEFAULT_POLICY, ...Object.fromEntries(settings) };
}
