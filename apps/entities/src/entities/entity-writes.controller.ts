import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type Action,
  createEntity,
  deleteEntity,
  type Entity,
  type EntityChange,
  type NewEntity,
  notFound,
  Refusal,
  updateEntity,
} from '@playbus/contracts';
import { type Decision, EventLog } from '@playbus/event-store';
import {
  decideCreate,
  decideUpdate,
  entityDeleted,
  type Head,
  loadHead,
  stateIn,
  streamOf,
  type Transition,
} from '@playbus/records';
import { Settings } from '@playbus/service';
import { nextClaim } from '../records/claim';
import { RecordReader } from '../records/record-reader';
import { endDependants } from './dependants';
import { duplicatesOf } from './duplicates';

interface Creation {
  created: boolean;
  entity: Entity;
}

@Controller()
export class EntityWritesController {
  constructor(
    private readonly log: EventLog,
    private readonly records: RecordReader,
    private readonly settings: Settings,
  ) {}

  @Answers(createEntity)
  async create(action: Action<NewEntity>): Promise<Creation | Refusal> {
    const { workspaceId, key, args } = action;
    const id = args.id ?? key;
    const duplicates = duplicatesOf(workspaceId, args);
    if (duplicates instanceof Refusal) return duplicates;
    // An id of our own making is new, unless the append says otherwise. That saves a read.
    let presumedNew = args.id === undefined;
    const decide = async (time: string): Promise<Decision<Creation> | Refusal> => {
      const claims = duplicates ? [await nextClaim(this.log, workspaceId, duplicates.claim)] : [];
      const existing = duplicates && (await this.records.first<Entity>(duplicates));
      if (existing) return { events: [], result: { created: false, entity: existing } };
      const head = presumedNew ? { version: 0 } : await this.load(workspaceId, id);
      presumedNew = false;
      const decision = decideCreate(head, action, time, this.settings.limits);
      if (decision instanceof Refusal) return decision;
      return {
        events: [...decision.events, ...claims],
        result: { created: true, entity: decision.result },
      };
    };
    return this.log.perform<Creation, Transition<Entity>>(action, {
      contends: duplicates?.claim ?? streamOf('entity', id),
      decide,
      recall: (event) => ({ created: true, entity: stateIn(event) }),
    });
  }

  @Answers(updateEntity)
  update(action: Action<EntityChange>): Promise<Entity | Refusal> {
    const { workspaceId, args } = action;
    return this.log.perform<Entity, Transition<Entity>>(action, {
      contends: streamOf('entity', args.id),
      decide: async (time) =>
        decideUpdate(await this.load(workspaceId, args.id), args, time, this.settings.limits),
      recall: stateIn,
    });
  }

  @Answers(deleteEntity)
  delete(action: Action<{ id: string }>): Promise<{ id: string } | Refusal> {
    const {
      workspaceId,
      args: { id },
    } = action;
    return this.log.perform(action, {
      contends: streamOf('entity', id),
      decide: async () => {
        const { state } = await this.load(workspaceId, id);
        if (!state) return notFound('entity', id);
        const ended = await endDependants(this.records, workspaceId, id);
        if (ended instanceof Refusal) return ended;
        return { events: [entityDeleted(state), ...ended], result: { id } };
      },
      recall: () => ({ id }),
    });
  }

  private load(workspaceId: string, id: string): Promise<Head<Entity>> {
    return loadHead(this.log, 'entity', workspaceId, id);
  }
}
