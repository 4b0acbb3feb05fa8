// The entities of one dry run. Its writes stay here, and lie over what is read from a workspace.
import {
  createEntity,
  type Entity,
  type EntityChange,
  type EntityQuery,
  type Intent,
  type JsonObject,
  type Limits,
  lookUpEntity,
  type NewEntity,
  notFound,
  queryEntities,
  Refusal,
  type TestEntity,
  updateEntity,
} from '@playbus/contracts';
import { type ClosedFilter, compileFilter, kindKey } from '@playbus/expressions';
import {
  decideCreate,
  decideUpdate,
  dedupeValue,
  duplicateQuery,
  listedIn,
  sorted,
  spellingsOf,
} from '@playbus/records';
import type { LiveRecords } from './surroundings';

const WORKSPACE = 'dry-run';

export class Records {
  private readonly known = new Map<string, Entity>();
  private written = 0;

  constructor(
    given: TestEntity[],
    now: string,
    private readonly limits: Limits,
    private readonly live?: LiveRecords,
  ) {
    for (const [index, entity] of given.entries()) {
      const { id = `${entity.profileSlug}-${index + 1}`, createdAt = entity.updatedAt ?? now } =
        entity;
      const defaults = {
        title: id,
        description: null,
        properties: {},
        changedAt: {},
        updatedAt: createdAt,
      };
      this.known.set(id, {
        ...defaults,
        ...entity,
        id,
        createdAt,
        workspaceId: WORKSPACE,
        version: 1,
      });
    }
  }

  /** Nothing for a verb that is not about entities. */
  answer(verb: string, args: unknown, now: number): Promise<object | Refusal> | undefined {
    const time = new Date(now).toISOString();
    if (verb === lookUpEntity.name) return this.lookUp((args as { id: string }).id);
    if (verb === queryEntities.name) return this.query(args as EntityQuery, now);
    if (verb === createEntity.name) return this.create(args as NewEntity, now);
    return verb === updateEntity.name ? this.update(args as EntityChange, time) : undefined;
  }

  async find(id: string): Promise<Entity | undefined> {
    return this.known.get(id) ?? this.live?.find(id);
  }

  remove(id: string): void {
    this.known.delete(id);
  }

  async update(change: EntityChange, time: string): Promise<Entity | Refusal> {
    const state = await this.find(change.id);
    const decision = decideUpdate({ version: 1, state }, change, time, this.limits);
    return decision instanceof Refusal ? decision : this.keep(decision.result);
  }

  async excluded(kinds: string[], recipients: string[]): Promise<Intent['excluded']> {
    const own = kinds.flatMap((kind) => {
      const listed = new Set(this.ofKind(kind).flatMap((one) => [...listedIn(one.properties)]));
      const found = recipients.filter((one) => spellingsOf(one).some((it) => listed.has(it)));
      return found.map((recipient) => ({ recipient, kind }));
    });
    return [...own, ...((await this.live?.excluded(kinds, recipients)) ?? [])];
  }

  private async lookUp(id: string): Promise<object | Refusal> {
    const entity = await this.find(id);
    return entity ? { ...entity, facets: [] } : notFound('entity', id);
  }

  private async query(query: EntityQuery, now: number): Promise<{ entities: Entity[] } | Refusal> {
    const { kind, filter, sort = [], limit } = query;
    // Each write may have taken one of the first matches out.
    const live = (await this.live?.query({ ...query, limit: limit && limit + this.written })) ?? [];
    if (live instanceof Refusal) return live;
    const passes = filter ? compileFilter(filter as unknown as ClosedFilter) : (): boolean => true;
    const own = this.ofKind(kind).filter((one) => passes(one as unknown as JsonObject));
    const all = [...live.filter(({ id }) => !this.known.has(id)), ...own];
    return { entities: (own.length > 0 ? sorted(all, sort, now) : all).slice(0, limit) };
  }

  private async create(args: NewEntity, now: number): Promise<object | Refusal> {
    const { profileSlug: kind, dedupeBy, properties = {} } = args;
    if (dedupeBy !== undefined) {
      const value = dedupeValue(properties, dedupeBy);
      if (value instanceof Refusal) return value;
      const found = await this.query(duplicateQuery(kind, dedupeBy, value, now), now);
      if (found instanceof Refusal) return found;
      if (found.entities[0]) return { created: false, entity: found.entities[0] };
    }
    const key = `new-${kindKey(kind)}-${this.written + 1}`;
    const action = { workspaceId: WORKSPACE, actor: { kind: 'run' as const }, key, args };
    const decision = decideCreate({ version: 0 }, action, new Date(now).toISOString(), this.limits);
    if (decision instanceof Refusal) return decision;
    return { created: true, entity: this.keep(decision.result) };
  }

  private keep(entity: Entity): Entity {
    this.written += 1;
    this.known.set(entity.id, entity);
    return entity;
  }

  private ofKind(kind: string): Entity[] {
    const key = kindKey(kind);
    return [...this.known.values()].filter(({ profileSlug }) => kindKey(profileSlug) === key);
  }
}
