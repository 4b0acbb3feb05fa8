import {
  type Entity,
  type EntityQuery,
  findEntity,
  type Intent,
  type JsonObject,
  type LoggedEvent,
  queryPast,
  type RecordChange,
  Refusal,
} from '@playbus/contracts';
import { type ClosedFilter, compileFilter, kindKey } from '@playbus/expressions';
import { flatten, listedIn, sorted, spellingsOf, updateData } from '@playbus/records';
import { LRUCache } from 'lru-cache';
import type { Setting } from '../engine/setting';
import { Stop } from '../stop';
import { lookupsIn } from './candidates';
import { Kind } from './kind';
import { differingFields, Overlay } from './overlay';

/** The entities as they were at the virtual moment, with the simulation's own writes. */
export class EntitiesThen {
  private readonly kinds = new Map<string, Kind>();
  private readonly overlay = new Overlay();
  /** Created by the live runs that the simulation takes the place of. */
  private readonly hidden = new Set<string>();
  private created?: LRUCache<string, Entity>;

  constructor(private readonly setting: Setting) {}

  async find(id: string): Promise<Entity | undefined> {
    const found = this.created?.get(id) ?? this.seen(await this.real(id));
    if (!found) for (const kind of this.kinds.values()) this.checkComplete(kind);
    return found;
  }

  /** For an id that the simulation has not just made up, `find` must have found nothing. */
  create(entity: Entity): void {
    // Most flows never read what they create, so only the latest are kept.
    this.created ??= new LRUCache({
      max: this.setting.limits.items,
      dispose: ({ id, profileSlug }, _id, reason): void => {
        if (reason !== 'evict') return;
        this.kind(profileSlug).written.delete(id);
        this.kind(profileSlug).incomplete = true;
      },
    });
    this.created.set(entity.id, entity);
    this.kind(entity.profileSlug).note(entity);
  }

  async update(entity: Entity): Promise<void> {
    if (this.created?.has(entity.id)) return this.create(entity);
    this.overlay.write((await this.real(entity.id)) as Entity, entity);
    this.kind(entity.profileSlug).note(entity);
  }

  async query(query: EntityQuery): Promise<Entity[] | Refusal> {
    const { agenda, limits } = this.setting;
    const filter = query.filter as unknown as ClosedFilter | undefined;
    const kind = this.kind(query.kind);
    this.checkComplete(kind);
    await kind.load();
    const candidates = kind.versions ? this.held(kind, filter) : await this.asked(kind, query);
    if (candidates instanceof Refusal) return candidates;
    const passes = filter && compileFilter(filter);
    const matches = candidates.filter((one) => !passes || passes(one as unknown as JsonObject));
    const found = sorted(matches, query.sort, agenda.now).slice(0, query.limit);
    if (found.length <= limits.items) return found;
    const message = `The query finds more than ${limits.items} records (PLAYBUS_MAX_ITEMS).`;
    return new Refusal('too_large', 'query_too_large', message);
  }

  /** Each recipient that one of the kinds lists, with the first that does. */
  async excluded(kinds: string[], recipients: string[]): Promise<Intent['excluded']> {
    const excluded = new Map<string, string>();
    for (const name of kinds) {
      const kind = this.kind(name);
      this.checkComplete(kind);
      const index = await kind.listings();
      for (const recipient of recipients.filter((one) => !excluded.has(one))) {
        const spellings = spellingsOf(recipient);
        for (const id of index.find(spellings)) {
          const listed = listedIn((await this.find(id))?.properties ?? {});
          if (spellings.some((one) => listed.has(one))) excluded.set(recipient, name);
        }
      }
    }
    return [...excluded].map(([recipient, kind]) => ({ recipient, kind }));
  }

  /** Takes out what a superseded run did to an entity. */
  undo({ before, after }: RecordChange): void {
    if (!after) return;
    if (!before) this.hidden.add(after.id);
    else if (!this.hidden.has(after.id))
      this.kind(after.profileSlug).note(this.overlay.undo({ before, after }));
  }

  /** A real change as it would have been logged after the simulation's writes, if at all. */
  retell(event: LoggedEvent): LoggedEvent | undefined {
    const id = event.subjectId ?? '';
    if (this.hidden.has(id)) return undefined;
    if (!this.overlay.has(id)) return event;
    const real = event.detail as RecordChange;
    const [before, after] = [this.seen(real.before), this.seen(real.after)];
    if (before && after && differingFields(before, after).length === 0) return undefined;
    const data = before && after ? updateData(before, after) : flatten((after ?? before) as Entity);
    return { ...event, data, detail: { before, after } };
  }

  private held(kind: Kind, filter?: ClosedFilter): Entity[] {
    const { time } = this.setting.agenda;
    const ids =
      this.narrowed(kind, filter) ??
      new Set([...(kind.versions?.keys() ?? []), ...kind.written.keys()]);
    const found: Entity[] = [];
    for (const id of ids) {
      const entity = this.made(kind, id) ?? this.seen(kind.at(id, time));
      if (entity) found.push(entity);
    }
    return found;
  }

  /** PostgreSQL tests the entities that the simulation has left alone. */
  private async asked(kind: Kind, query: EntityQuery): Promise<Entity[] | Refusal> {
    const { bus, workspaceId, agenda } = this.setting;
    const byId = lookupsIn(query.filter as unknown as ClosedFilter | undefined).find(
      ({ field }) => field.length === 1 && field[0] === 'id',
    );
    const ids = byId?.values.map(String) ?? [...kind.written.keys(), ...this.hidden];
    const apart = ids.filter((id) => this.overlay.has(id) || this.hidden.has(id));
    const answer = await bus.ask(queryPast, { ...query, workspaceId, asOf: agenda.time, apart });
    if (answer instanceof Refusal) return answer;
    const real = [...answer.entities, ...answer.others].filter(({ id }) => !this.made(kind, id));
    return [
      ...real.flatMap((one) => this.seen(one) ?? []),
      ...[...new Set(ids)].flatMap((id) => this.made(kind, id) ?? []),
    ];
  }

  private narrowed(kind: Kind, filter?: ClosedFilter): Set<string> | undefined {
    const [first, ...rest] = lookupsIn(filter);
    const lookup = rest.find(({ field }) => field[0] === 'id') ?? first;
    return lookup && kind.indexOf(lookup.field).find(lookup.keys);
  }

  private made(kind: Kind, id: string): Entity | undefined {
    return kind.written.has(id) ? this.created?.peek(id) : undefined;
  }

  private seen(real: Entity | undefined): Entity | undefined {
    return real && !this.hidden.has(real.id) ? this.overlay.view(real) : undefined;
  }

  private async real(id: string): Promise<Entity | undefined> {
    const { bus, workspaceId, agenda } = this.setting;
    for (const kind of this.kinds.values()) {
      const held = kind.at(id, agenda.time);
      if (held) return held;
    }
    const found = await bus.ask(findEntity, { workspaceId, id, asOf: agenda.time });
    if (found instanceof Refusal) return undefined;
    // The next one is likely to be of the same kind.
    await this.kind(found.profileSlug).load();
    return found;
  }

  private kind(name: string): Kind {
    const { bus, workspaceId, since, until } = this.setting;
    const key = kindKey(name);
    const kind = this.kinds.get(key) ?? new Kind(bus, { workspaceId, kind: name, since, until });
    this.kinds.set(key, kind);
    return kind;
  }

  private checkComplete({ incomplete }: Kind): void {
    if (!incomplete) return;
    throw new Stop(
      `It creates more than ${this.setting.limits.items} entities (PLAYBUS_MAX_ITEMS) and reads them back. Simulate fewer days.`,
    );
  }
}
