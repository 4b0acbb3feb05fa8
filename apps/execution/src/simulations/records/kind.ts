import type { Bus } from '@playbus/bus';
import {
  type Entity,
  type EntityVersion,
  type KindInPeriod,
  measureVersions,
  readEntityVersions,
} from '@playbus/contracts';
import { type Path, spellPath } from '@playbus/expressions';
import { listedIn } from '@playbus/records';
import { Candidates } from './candidates';

/** A kind with more past than this stays in PostgreSQL, which is then asked for each query. */
const HELD = { versions: 20_000, bytes: 16 * 1024 * 1024 };

/** The entities of one kind during the simulated period. */
export class Kind {
  /** The last state that the simulation gave each entity that it has written. */
  readonly written = new Map<string, Entity>();
  /** Absent until `load`, and for a kind that is too large to hold. Oldest first. */
  versions?: Map<string, EntityVersion[]>;
  /** Some of the entities that the simulation created have been let go. */
  incomplete = false;
  private loaded = false;
  private readonly byField = new Map<string, Candidates>();
  private byRecipient?: Candidates;

  constructor(
    private readonly bus: Bus,
    private readonly period: KindInPeriod,
  ) {}

  async load(): Promise<void> {
    if (this.loaded) return;
    this.loaded = true;
    const { versions: count, bytes } = await this.bus.expect(measureVersions, this.period);
    if (count > HELD.versions || bytes > HELD.bytes) return;
    const versions = new Map<string, EntityVersion[]>();
    for await (const page of this.pages()) {
      for (const version of page) {
        const { id } = version.entity;
        if (!versions.get(id)?.push(version)) versions.set(id, [version]);
      }
    }
    this.versions = versions;
  }

  /** The real entity at a moment, if the kind is held. */
  at(id: string, time: string): Entity | undefined {
    const found = this.versions?.get(id)?.findLast(({ entity }) => entity.updatedAt <= time);
    return found && (found.endedAt === null || found.endedAt > time) ? found.entity : undefined;
  }

  note(entity: Entity): void {
    this.written.set(entity.id, entity);
    for (const index of this.byField.values()) index.add(entity);
    this.byRecipient?.add(entity);
  }

  /** Of the real entities, it covers only those that are held. */
  indexOf(field: Path): Candidates {
    const name = spellPath(field);
    const known = this.byField.get(name);
    if (known) return known;
    const index = Candidates.byField(field);
    for (const versions of this.versions?.values() ?? [])
      for (const { entity } of versions) index.add(entity);
    for (const entity of this.written.values()) index.add(entity);
    this.byField.set(name, index);
    return index;
  }

  /** By each address and number that an entity has listed, however large the kind. */
  async listings(): Promise<Candidates> {
    if (this.byRecipient) return this.byRecipient;
    const index = new Candidates(({ properties }) => listedIn(properties));
    for await (const page of this.pages()) for (const { entity } of page) index.add(entity);
    for (const entity of this.written.values()) index.add(entity);
    return (this.byRecipient = index);
  }

  private async *pages(): AsyncGenerator<EntityVersion[]> {
    let after: Pick<Entity, 'id' | 'version'> | undefined;
    for (;;) {
      const page = await this.bus.expect(readEntityVersions, { ...this.period, after });
      const last = page.at(-1)?.entity;
      if (!last) return;
      after = { id: last.id, version: last.version };
      yield page;
    }
  }
}
