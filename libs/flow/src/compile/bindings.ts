// How the names that a step reads get their values at run time.
import { type Json, type JsonObject, memberOf } from '@playbus/contracts';
import type { Scope } from '@playbus/expressions';
import type { Frame, Place } from '../interpreter/state';
import type { Block } from '../model';
import type { Site } from './blocks';

export type Getter = (place: Place) => Json | undefined;

/** An object with just the keys that one step reads, so that nothing is ever copied for it. */
export class View {
  private readonly members = new Map<string, Getter | View>();

  bind([name, ...rest]: readonly string[], getter: Getter): void {
    const member = this.members.get(name as string);
    if (rest.length === 0) {
      this.members.set(name as string, getter);
      return;
    }
    const inner = member instanceof View ? member : new View();
    this.members.set(name as string, inner);
    inner.bind(rest, getter);
  }

  read(name: string, place: Place): Json | undefined {
    const member = this.members.get(name);
    if (!(member instanceof View)) return member?.(place);
    const object = Object.create(null) as JsonObject;
    for (const key of member.members.keys()) {
      const value = member.read(key, place);
      if (value !== undefined) object[key] = value;
    }
    return object;
  }
}

export class PlaceScope implements Scope {
  readonly now: number;

  constructor(
    private readonly view: View,
    readonly place: Place,
    /** A marker for each secret that the step sends. */
    private readonly secrets?: JsonObject,
  ) {
    this.now = place.now;
  }

  lookup(name: string): Json | undefined {
    return name === 'secrets' ? this.secrets : this.view.read(name, this.place);
  }
}

/** The walk through `block` that this place is in. */
export function frameIn({ frame }: Place, block: Block | undefined): Frame | undefined {
  let current: Frame | undefined = frame;
  while (current && current.block !== block) current = current.parent?.frame;
  return current;
}

export function outputOf(place: Place, { block, step }: Site): Json | undefined {
  return frameIn(place, block)?.steps.get(step.id)?.output;
}

/** The records that a query found. There are none if it did not run. */
export function recordsOf(place: Place, query: Site): JsonObject[] {
  return (memberOf(outputOf(place, query), 'entities') ?? []) as JsonObject[];
}
