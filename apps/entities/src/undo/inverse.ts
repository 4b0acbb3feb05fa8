import { Injectable } from '@nestjs/common';
import { type LoggedEvent, type NewEvent, Refusal } from '@playbus/contracts';
import { EventLog } from '@playbus/event-store';
import {
  loadHead,
  notBefore,
  type Noun,
  stateIn,
  streamOf,
  type Transition,
  type Versioned,
} from '@playbus/records';
import { DataSource } from 'typeorm';
import { endDependants } from '../entities/dependants';
import { RecordReader } from '../records/record-reader';
import { RECORD_KINDS, type RecordKind, recreated } from './record-kinds';
import { differingFields, revert } from './revert';

export type Made = LoggedEvent<Transition<Versioned>>;

interface Undoing {
  events: NewEvent[];
  conflicts: string[];
}

function blocked(message: string): Refusal {
  return new Refusal('conflict', 'undo_conflict', message);
}

/** Works out the events that take a change back, without losing what anyone has done since. */
@Injectable()
export class Inverse {
  constructor(
    private readonly log: EventLog,
    private readonly records: RecordReader,
    private readonly database: DataSource,
  ) {}

  async of(made: Made, time: string): Promise<Undoing | Refusal> {
    const kind = RECORD_KINDS[made.stream.split(':', 1)[0] as Noun];
    const { before, after } = made.detail;
    const { id, createdAt } = stateIn(made);
    const head = await loadHead<Versioned>(this.log, kind.noun, made.workspaceId, id);
    if (!after) {
      return head.version === made.version
        ? this.ofDeletion(kind, made, time)
        : blocked(`The ${kind.name} "${id}" has been created again since.`);
    }
    // Another record may have taken the id.
    const now = head.state?.createdAt === createdAt ? head.state : undefined;
    if (!before) return now ? this.ofCreation(kind, after, now) : { events: [], conflicts: [] };
    if (!now) return blocked(`The ${kind.name} "${id}" has been deleted since.`);
    const { reverted, conflicts } = revert(before, after, now);
    if (!kind.updated || differingFields(now, reverted).length === 0)
      return { events: [], conflicts };
    const next = { ...reverted, version: now.version + 1, updatedAt: notBefore(now, time) };
    return { events: [kind.updated(now, next)], conflicts };
  }

  private async ofCreation(
    kind: RecordKind,
    created: Versioned,
    now: Versioned,
  ): Promise<Undoing | Refusal> {
    const { id, workspaceId } = now;
    const advice = 'Undo that first, or delete it.';
    const edited = differingFields(created, now);
    if (edited.length > 0) {
      return blocked(
        `The ${kind.name} "${id}" has been edited since (${edited.slice(0, 20).join(', ')}). ${advice}`,
      );
    }
    const dependants =
      kind.noun === 'entity' ? await endDependants(this.records, workspaceId, id) : [];
    if (dependants instanceof Refusal || dependants.length > 0) {
      return blocked(`The entity "${id}" has been given relations or roles since. ${advice}`);
    }
    return { events: [kind.deleted(now)], conflicts: [] };
  }

  private async ofDeletion(kind: RecordKind, made: Made, time: string): Promise<Undoing | Refusal> {
    const state = stateIn(made);
    const missing = await this.firstMissing(made.workspaceId, kind.needs(state));
    if (missing !== undefined) return blocked(`The entity "${missing}" has been deleted since.`);
    const undoing: Undoing = { events: [recreated(kind, state, made, time)], conflicts: [] };
    if (kind.noun !== 'entity') return undoing;
    const restoring = (await this.endedWith(made)).map(async ({ noun, id }) => {
      const ended = await this.log.last<Transition<Versioned>>(
        made.workspaceId,
        streamOf(noun, id),
      );
      if (!ended || ended.detail.after || ended.time !== made.time) return;
      const [dependant, last] = [RECORD_KINDS[noun], stateIn(ended)];
      const others = dependant.needs(last).filter((other) => other !== state.id);
      if (await this.firstMissing(made.workspaceId, others))
        undoing.conflicts.push(`${dependant.name} ${id}`);
      else undoing.events.push(recreated(dependant, last, ended, time));
    });
    await Promise.all(restoring);
    return undoing;
  }

  /** If one is deleted after this look, the foreign key makes the commit conflict. */
  private async firstMissing(
    workspaceId: string,
    entityIds: string[],
  ): Promise<string | undefined> {
    const heads = await Promise.all(
      entityIds.map((id) => loadHead(this.log, 'entity', workspaceId, id)),
    );
    return entityIds.find((_, index) => !heads[index]?.state);
  }

  /** The relations and roles that an entity's deletion may have taken along. */
  private endedWith({ workspaceId, subjectId, time }: Made): Promise<{ noun: Noun; id: string }[]> {
    return this.database.query(
      `SELECT 'relation' AS noun, id FROM entities.past_relations
       WHERE workspace_id = $1 AND ended_at >= $3 AND (source_entity_id = $2 OR target_entity_id = $2)
       UNION SELECT 'entity_facet', id FROM entities.past_facets
       WHERE workspace_id = $1 AND ended_at >= $3 AND (entity_id = $2 OR context_entity_id = $2)`,
      [workspaceId, subjectId, time],
    );
  }
}
