import type { Intent, NewEvent, Verdict } from '@playbus/contracts';
import type { Decision } from '@playbus/event-store';
import { isReversible, type Ruling, undoWindowOf } from '@playbus/policy';
import { inStream, JUDGED, type Judgement } from './action';

export function toJudgement(intent: Intent, ruling: Ruling, verdict: Verdict): Judgement {
  const { verb, owner, risk, args, step, guardrails, actor } = intent;
  const judgement: Judgement = { verb, owner, risk, args, step, verdict };
  if (guardrails?.scope === 'personal' || actor.privateTo) judgement.personal = true;
  if (risk === 'send' || verdict.decision !== 'allow') judgement.reasoning = intent.reasoning;
  if (ruling.decision === 'deny') return judgement;
  judgement.tier = ruling.tier;
  if (ruling.decision === 'allow') judgement.undoWindowMs = ruling.undoWindowMs;
  else if (isReversible(intent)) judgement.undoWindowMs = undoWindowOf(intent);
  return judgement;
}

export function judged(
  intent: Intent,
  detail: Judgement,
  others: NewEvent[] = [],
): Decision<Verdict> {
  const events = [...inStream(intent.key, 0, [{ type: JUDGED, detail }]), ...others];
  return { events, result: detail.verdict };
}
