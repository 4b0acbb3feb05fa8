import type { Entity } from '@playbus/contracts';

/** An entity with Synap's names for its kind and its description as well. */
export interface EntityView extends Entity {
  type: string;
  preview: string | null;
}

export function toEntityView(entity: Entity): EntityView {
  return { ...entity, type: entity.profileSlug, preview: entity.description };
}
