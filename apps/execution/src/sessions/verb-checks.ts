import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import {
  type Criterion,
  type Entity,
  isJsonObject,
  type Json,
  type JsonObject,
  lookUpEntity,
  type Origin,
  ownValue,
  queryRelated,
  Refusal,
  sameJson,
  stringifyJson,
  type Verb,
  VERB_NAME,
} from '@playbus/contracts';
import { compileValue, EvaluationFailure, parseValueTemplate } from '@playbus/expressions';
import { GovernanceClient } from '@playbus/service';
import { flowRecord } from '@playbus/steps';
import { VerbRunner } from '../capabilities/verb-runner';
import type { Finding } from './rules/grades';
import type { SessionRow } from './session.table';

const CHECKING_VERBS = [lookUpEntity.name, queryRelated.name];

type Answer = Pick<Finding, 'passed' | 'reason'>;

function mismatches(values: JsonObject, where: JsonObject): string[] {
  return Object.entries(where).flatMap(([name, wanted]) => {
    const found = ownValue(values, name) ?? null;
    return sameJson(found, wanted)
      ? []
      : [`${name} is ${stringifyJson(found)}, not ${stringifyJson(wanted)}`];
  });
}

/** Without `where`, the verb says so itself: as true or false, or in `passed`. */
function verdictOf(verb: string, result: Json, where?: JsonObject): Answer {
  const fields = isJsonObject(result) ? result : { passed: result };
  if (!where && typeof fields.passed !== 'boolean')
    return { passed: null, reason: `${verb} gave no "passed", and the check has no "where".` };
  const wanted = where ?? { passed: true };
  const faults = mismatches(fields, wanted);
  return faults.length > 0
    ? { passed: false, reason: `In the result of ${verb}, ${faults.join('; ').slice(0, 1000)}.` }
    : { passed: true, reason: `${verb} gave ${stringifyJson(wanted)}.` };
}

/** Grades a criterion by a verb that reads, under the rights of whoever asks. */
@Injectable()
export class VerbChecks {
  constructor(
    private readonly governance: GovernanceClient,
    private readonly bus: Bus,
    private readonly runner: VerbRunner,
  ) {}

  obstacle({ check: { capability = '' } }: Criterion, row: SessionRow): string | undefined {
    if (VERB_NAME.test(capability)) return undefined;
    if (!CHECKING_VERBS.includes(capability))
      return `Playbus has no verb "${capability}" that can grade (it has ${CHECKING_VERBS.join(' and ')}), so this waits for a person.`;
    if (row.subjectEntityId !== null) return undefined;
    return `The session has no subject for ${capability} to read, so this waits for a person.`;
  }

  async grade(origin: Origin, criterion: Criterion, row: SessionRow): Promise<Finding> {
    const { key, check } = criterion;
    const { capability: by = '' } = check;
    if (VERB_NAME.test(by))
      return { key, source: 'verb', by, ...(await this.ofVerb(origin, by, check, row)) };
    const obstacle = this.obstacle(criterion, row);
    const ask = by === lookUpEntity.name ? this.ofSubject : this.ofRelated;
    const answer = obstacle
      ? { passed: null, reason: obstacle }
      : await ask.call(this, origin, row.subjectEntityId ?? '', check);
    if (!(answer instanceof Refusal)) return { key, source: 'verb', by, ...answer };
    // A subject that is gone has none of the properties that were asked for.
    const passed = answer.kind === 'not_found' ? false : null;
    return { key, source: 'verb', by, passed, reason: answer.message };
  }

  /** What keeps the verb from answering leaves the criterion ungraded. */
  private async ofVerb(
    origin: Origin,
    verb: string,
    { input: template, where }: Criterion['check'] & { input?: JsonObject },
    { subjectEntityId: id }: SessionRow,
  ): Promise<Answer> {
    const subject = template && id ? await this.read(origin, lookUpEntity, { id }) : undefined;
    if (subject instanceof Refusal) return { passed: null, reason: subject.message };
    const input = compileValue(parseValueTemplate(template ?? {}).tree)({
      now: Date.now(),
      lookup: (name) => (name === 'subject' && subject ? flowRecord(subject) : undefined),
    });
    if (input instanceof EvaluationFailure) return { passed: null, reason: input.message };
    const args = { verb, input: input as JsonObject, readOnly: true };
    const answer = await this.runner.run({ ...origin, key: randomUUID(), args });
    if (answer instanceof Refusal) return { passed: null, reason: answer.message };
    if (answer.status === 'completed') return verdictOf(verb, answer.result, where);
    return { passed: null, reason: `A policy rule has ${verb} wait for approval.` };
  }

  private async ofSubject(
    origin: Origin,
    id: string,
    { where = {} }: Criterion['check'],
  ): Promise<Answer | Refusal> {
    const subject = await this.read(origin, lookUpEntity, { id });
    if (subject instanceof Refusal) return subject;
    const { title, properties }: Entity = subject;
    const faults = mismatches(properties, where);
    return faults.length > 0
      ? { passed: false, reason: `In "${title}", ${faults.join('; ')}.` }
      : { passed: true, reason: `"${title}" has ${stringifyJson(where)}.` };
  }

  private async ofRelated(
    origin: Origin,
    entityId: string,
    { where, relationType }: Criterion['check'],
  ): Promise<Answer | Refusal> {
    const found = await this.read(origin, queryRelated, {
      entityId,
      direction: 'both',
      relationTypes: relationType === undefined ? undefined : [relationType],
      propertyEquals: where,
      limit: 1,
    });
    if (found instanceof Refusal) return found;
    const [match] = found.entities;
    return match
      ? { passed: true, reason: `The related record "${match.title}" matches.` }
      : { passed: false, reason: 'No related record matches.' };
  }

  private async read<Args, Result>(
    { workspaceId, actor, cause }: Origin,
    verb: Verb<Args, Result>,
    args: NoInfer<Args>,
  ): Promise<Result | Refusal> {
    const action = { workspaceId, actor, cause, key: randomUUID(), args };
    const { name, owner, risk } = verb;
    const verdict = await this.governance.ask({ ...action, verb: name, owner, risk });
    if (verdict.decision === 'deny') return new Refusal('forbidden', verdict.code, verdict.reason);
    return this.bus.ask(verb, action);
  }
}
