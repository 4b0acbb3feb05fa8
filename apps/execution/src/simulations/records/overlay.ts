import { type Entity, type Json, ownValue, type RecordChange, sameJson } from '@playbus/contracts';
import { differingKeys } from '@playbus/records';

const COLUMNS = ['title', 'description'] as const;

interface Field {
  name: string;
  isProperty: boolean;
}

interface Reading {
  value: Json | undefined;
  changedAt: string | undefined;
}

/** It holds while the real field still reads as `over`: a later real change wins. */
interface Patch extends Field, Reading {
  over: Reading;
}

interface Patched {
  patches: Map<string, Patch>;
  /** Versions that the simulation has added, less those that it has taken out. */
  versions: number;
  updatedAt: string;
  /** The real `updatedAt` that `updatedAt` stands for. */
  over: string;
}

function read(entity: Entity, { name, isProperty }: Field): Reading {
  return {
    value: isProperty ? ownValue(entity.properties, name) : entity[name as 'title'],
    changedAt: ownValue(entity.changedAt ?? {}, name),
  };
}

export function differingFields(before: Entity, after: Entity): Field[] {
  const columns = COLUMNS.filter((name) => before[name] !== after[name]);
  return [
    ...columns.map((name) => ({ name, isProperty: false })),
    ...differingKeys(before.properties, after.properties).map((name) => ({
      name,
      isProperty: true,
    })),
  ];
}

/** A simulation's changes to real entities, field by field, laid over whatever state they are in. */
export class Overlay {
  private readonly entities = new Map<string, Patched>();

  has(id: string): boolean {
    return this.entities.has(id);
  }

  view(real: Entity): Entity {
    const patched = this.entities.get(real.id);
    if (!patched) return real;
    const seen = { ...real, version: real.version + patched.versions };
    if (real.updatedAt === patched.over) seen.updatedAt = patched.updatedAt;
    const properties = new Map(Object.entries(real.properties));
    const times = new Map(Object.entries(real.changedAt ?? {}));
    for (const patch of patched.patches.values()) {
      const { name, value, changedAt, over } = patch;
      const now = read(real, patch);
      if (now.changedAt !== over.changedAt || !sameJson(now.value, over.value)) continue;
      if (!patch.isProperty) Object.assign(seen, { [name]: value });
      else if (value === undefined) properties.delete(name);
      else properties.set(name, value);
      if (changedAt === undefined) times.delete(name);
      else times.set(name, changedAt);
    }
    seen.properties = Object.fromEntries(properties);
    seen.changedAt = Object.fromEntries(times);
    return seen;
  }

  /** Makes `real` read as `wanted`. */
  write(real: Entity, wanted: Entity): void {
    this.lay(real, wanted, differingFields(this.view(real), wanted));
  }

  /** Takes a real change out: the entity goes on reading as it did before. Gives that state. */
  undo({ before, after }: Required<RecordChange>): Entity {
    const kept = this.view(before);
    this.lay(after, kept, differingFields(before, after));
    return kept;
  }

  private lay(real: Entity, wanted: Entity, fields: Field[]): void {
    const patches = this.entities.get(real.id)?.patches ?? new Map<string, Patch>();
    for (const field of fields) {
      const patch = { ...field, ...read(wanted, field), over: read(real, field) };
      patches.set(`${field.isProperty} ${field.name}`, patch);
    }
    const versions = wanted.version - real.version;
    this.entities.set(real.id, {
      patches,
      versions,
      updatedAt: wanted.updatedAt,
      over: real.updatedAt,
    });
  }
}
