import type { Evidence } from './evidence';
import { recoveries } from './recovery';

const EXAMPLES = 5;

function seconds(ms = 0): string {
  return `${(ms / 1000).toFixed(1)} s`;
}

export function report(
  evidence: Evidence,
  verdicts: Record<string, string[]>,
  tookMs: number,
): string {
  const { plan, sent, runs, calls, turns } = evidence;
  const times = recoveries(evidence);
  const sorted = times.map(({ ms }) => ms).sort((left, right) => left - right);
  const repeated = calls.length - new Set(calls.map(({ key }) => key)).size;
  const completed = runs.filter(({ status }) => status === 'completed').length;
  return [
    `Seed ${plan.seed}: ${plan.items.length} events, ${sent.length - plan.items.length} probes and ${times.length} faults in ${seconds(tookMs)}.`,
    `${runs.length} runs, ${completed} completed; ${calls.length} calls, ${repeated} of them repeats; ${turns.length} model turns.`,
    `Work flowed again after ${seconds(sorted[sorted.length >> 1])} (median), ${seconds(sorted.at(-1))} at most:`,
    `  ${times.map(({ name, ms }) => `${name} ${seconds(ms)}`).join(', ')}`,
    '',
    ...Object.entries(verdicts).flatMap(([guarantee, violations]) => [
      violations.length === 0 ? `pass  ${guarantee}` : `FAIL  ${guarantee} (${violations.length})`,
      ...violations.slice(0, EXAMPLES).map((violation) => `        ${violation}`),
    ]),
  ].join('\n');
}
