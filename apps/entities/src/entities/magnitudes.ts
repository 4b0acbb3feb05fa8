import type { Entity as EntityState, Json } from '@playbus/contracts';
import {
  type Change,
  deleteRow,
  derivedId,
  insertRow,
  type ProjectedEvent,
} from '@playbus/event-store';
import { instantOf, kindKey, order } from '@playbus/expressions';
import { streamOf, type Transition } from '@playbus/records';
import { Column, Entity, PrimaryColumn } from 'typeorm';

/**
 * One row for each property that holds a number or a date. GIN finds only equal values, so without
 * these rows a range such as `amount > 999990` would read every entity.
 */
@Entity('magnitudes')
export class MagnitudeRow {
  @PrimaryColumn('uuid') axis!: string;
  @PrimaryColumn('float8') magnitude!: number;
  @PrimaryColumn('text') entityId!: string;
  @Column('uuid') workspaceId!: string;
}

/** Stands for one property of one kind, at a length that an index can hold. */
export function axisOf(workspaceId: string, kind: string, property: string): string {
  return derivedId(workspaceId, kindKey(kind), property);
}

/** It may round two values to one, but never turns their order round. */
export function magnitudeOf(value: Json): number | undefined {
  if (Number.isNaN(order(value, 0))) return instantOf(value);
  return Math.max(-Number.MAX_VALUE, Math.min(Number(value), Number.MAX_VALUE));
}

function magnitudesOf(entity: EntityState | undefined): Map<string, number> {
  const magnitudes = new Map<string, number>();
  for (const [property, value] of Object.entries(entity?.properties ?? {})) {
    const magnitude = magnitudeOf(value);
    if (magnitude !== undefined) magnitudes.set(property, magnitude);
  }
  return magnitudes;
}

export function projectMagnitudes({ stream, detail }: ProjectedEvent): Change[] {
  if (!stream.startsWith(streamOf('entity', ''))) return [];
  const { before, after } = detail as Transition<EntityState>;
  const { workspaceId, profileSlug, id: entityId } = (after ?? before) as EntityState;
  const onlyIn = (these: Map<string, number>, those: Map<string, number>): MagnitudeRow[] =>
    [...these]
      .filter(([property, magnitude]) => those.get(property) !== magnitude)
      .map(([property, magnitude]) => ({
        axis: axisOf(workspaceId, profileSlug, property),
        magnitude,
        entityId,
        workspaceId,
      }));
  const [old, fresh] = [magnitudesOf(before), magnitudesOf(after)];
  return [
    ...onlyIn(old, fresh).map((row) => deleteRow(MagnitudeRow, row)),
    ...onlyIn(fresh, old).map((row) => insertRow(MagnitudeRow, row)),
  ];
}
