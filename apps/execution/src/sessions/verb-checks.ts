import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import {
  type Criterion,
  type Entity,
  lookUpEntity,
  type Origin,
  ownValue,
  queryRelated,
  Refusal,
  sameJson,
  stringifyJson,
  type Verb,
} from '@playbus/contracts';
import { GovernanceClient } from '@playbus/service';
import type { Finding } from './rules/grades';
import type { SessionRow } from './session.table';

const CHECKING_VERBS = [lookUpEntity.name, queryRelated.name];

type Answer = Pick<Finding, 'passed' | 'reason'>;

/** Grades a criterion by reading the session's subject, under the rights of whoever asks. */
@Injectable()
export class VerbChecks {
  constructor(
    private readonly governance: GovernanceClient,
    private readonly bus: Bus,
  ) {}

  obstacle({ check: { capability = '' } }: Criterion, row: SessionRow): string | undefined {
    if (!CHECKING_VERBS.includes(capability))
      return `Playbus has no verb "${capability}" that can grade (it has ${CHECKING_VERBS.join(' and ')}), so this waits for a person.`;
    if (row.subjectEntityId !== null) return undefined;
    return `The session has no subject for ${capability} to read, so this waits for a person.`;
  }

  async grade(origin: Origin, criterion: Criterion, row: SessionRow): Promise<Finding> {
    const { key, check } = criterion;
    const { capability: by = '' } = check;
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

  private async ofSubject(
    origin: Origin,
    id: string,
    { where = {} }: Criterion['check'],
  ): Promise<Answer | Refusal> {
    const subject = await this.read(origin, lookUpEntity, { id });
    if (subject instanceof Refusal) return subject;
    const { title, properties }: Entity = subject;
    const faults = Object.entries(where).flatMap(([name, wanted]) => {
      const found = ownValue(properties, name) ?? null;
      return sameJson(found, wanted)
        ? []
        : [`${name} is ${stringifyJson(found)}, not ${stringifyJson(wanted)}`];
    });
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
