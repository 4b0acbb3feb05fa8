import {
  type Actor,
  type Criterion,
  type Evidence,
  type Grade,
  type Refusal,
  type SessionChange,
} from '@playbus/contracts';
import { checkPerson } from '@playbus/policy';
import { keysOf, type Outcome, SESSION_OVER, unknownKey } from './outcome';
import { isOver, type Standing } from './state';

/** Who grades, or asks for a grade, and when. */
type Stamp = Pick<Grade, 'actor' | 'at'>;

/** What a verb or a model made of a criterion. */
export interface Finding extends Omit<Grade, keyof Stamp> {
  key: string;
}

type Skipped = SessionChange['skipped'];

function isPerson({ actor }: Pick<Stamp, 'actor'>): boolean {
  return !checkPerson(actor, 'grade');
}

function isAutomatic({ check: { kind } }: Criterion): boolean {
  return kind === 'capability' || kind === 'judge';
}

/** A session that has ended is a record, which only a person's review adds to. */
function checkGradable(standing: Standing, who: Pick<Stamp, 'actor'>): Refusal | undefined {
  return isOver(standing) && !isPerson(who) ? SESSION_OVER : undefined;
}

/** `skipped` is what the asker named in vain. */
export function record(
  standing: Standing,
  findings: Finding[],
  stamp: Stamp,
  skipped: Skipped = [],
): Outcome | Refusal {
  const outcome: Required<Pick<Outcome, 'events' | 'recorded' | 'skipped'>> = {
    events: [],
    recorded: [],
    skipped: [...skipped],
  };
  for (const { key, ...found } of findings) {
    const before = standing.work.grades.get(key);
    if (before?.source === 'person' && found.source !== 'person') {
      outcome.skipped.push({ key, reason: 'A person has graded it, and that grade stands.' });
      continue;
    }
    if (found.passed === null) outcome.skipped.push({ key, reason: found.reason ?? '' });
    else outcome.recorded.push(key);
    // Each try to close asks the verbs again, and the same answer is no news.
    const same = before?.passed === found.passed && before.reason === found.reason;
    if (same && (found.source === 'verb' || found.passed === null)) continue;
    outcome.events.push({ type: 'criterion_graded', key, grade: { ...found, ...stamp } });
  }
  return checkGradable(standing, stamp) ?? outcome;
}

export function takeEvidence(
  standing: Standing,
  evidence: Evidence,
  stamp: Stamp,
): Outcome | Refusal {
  const posted = new Map(Object.entries(evidence));
  const findings = standing.plan.criteria.flatMap(({ key, check }): Finding[] => {
    const by = check.evidenceKey ?? '';
    const given = check.kind === 'evidence' ? posted.get(by) : undefined;
    if (!given) return [];
    return [{ key, source: 'evidence', by, passed: given.passed, reason: given.detail ?? null }];
  });
  const used = new Set(findings.map(({ by }) => by));
  const reason = 'No criterion is graded by evidence of this key.';
  const unused = [...posted.keys()].filter((key) => !used.has(key)).map((key) => ({ key, reason }));
  return record(standing, findings, stamp, unused);
}

export function gradeByHand(
  standing: Standing,
  { key, passed, reason }: { key: string; passed: boolean; reason?: string },
  stamp: Stamp,
): Outcome | Refusal {
  const keys = keysOf(standing.plan.criteria);
  if (!keys.includes(key)) return unknownKey('key', 'criterion', key, keys);
  const by = stamp.actor.userId ?? '';
  return (
    checkPerson(stamp.actor, 'grade a criterion') ??
    record(standing, [{ key, passed, source: 'person', by, reason: reason ?? null }], stamp)
  );
}

/** Those to grade before a gate or a close: a verb's each time, and a model's until it passes. */
export function dueForGrading({ work }: Standing, criteria: Criterion[]): Criterion[] {
  return criteria.filter(isAutomatic).filter(({ key }) => {
    const grade = work.grades.get(key);
    return grade?.source !== 'person' && !(grade?.source === 'model' && grade.passed);
  });
}

/** Of the named criteria, or of all, those that a verb or the model can be asked about. */
export function chooseForEvaluation(
  standing: Standing,
  keys: string[] | undefined,
  actor: Actor,
): { criteria: Criterion[]; skipped: Skipped } | Refusal {
  const { criteria } = standing.plan;
  const known = keysOf(criteria);
  const unknown = keys?.find((key) => !known.includes(key));
  if (unknown !== undefined) return unknownKey('criterionKeys', 'criterion', unknown, known);
  const named = criteria.filter((one) => (keys ? keys.includes(one.key) : isAutomatic(one)));
  const reason = 'No verb or model grades it.';
  const skipped = named.filter((one) => !isAutomatic(one)).map(({ key }) => ({ key, reason }));
  return checkGradable(standing, { actor }) ?? { criteria: named.filter(isAutomatic), skipped };
}
