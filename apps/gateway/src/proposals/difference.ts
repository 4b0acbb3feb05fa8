import {
  type Difference,
  type Entity,
  type EntityChange,
  formatPath,
  type Json,
  sameJson,
} from '@playbus/contracts';

/** What a change would do to an entity as it is now. */
export function differenceOf(entity: Entity, change: EntityChange): Difference[] {
  const held = new Map(Object.entries(entity.properties));
  const ofProperty = (name: string, after?: Json): Difference => ({
    path: formatPath(['properties', name]),
    before: held.get(name),
    after,
  });
  return [
    ...(['title', 'description'] as const)
      .filter((path) => change[path] !== undefined)
      .map((path) => ({ path, before: entity[path] ?? undefined, after: change[path] })),
    ...Object.entries(change.properties ?? {}).map(([name, after]) => ofProperty(name, after)),
    ...(change.removeProperties ?? []).map((name) => ofProperty(name)),
  ].filter(({ before, after }) => !sameJson(before, after));
}
