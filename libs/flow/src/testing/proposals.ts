import type { Effect, Outcome, RunInput } from '../interpreter/protocol';

type Decision = Extract<RunInput, { type: 'decision' }>;

export function proposed({ step }: Effect): Outcome {
  return { status: 'proposed', proposalId: `p:${step}` };
}

export function decision(step: string, status: Decision['status'], note?: string): Decision {
  return { type: 'decision', step, proposalId: `p:${step}`, status, note };
}

export function denied(code: string): Outcome {
  return { status: 'denied', error: { code, message: `Denied (${code}).` } };
}
