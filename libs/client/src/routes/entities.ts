import type {
  BatchOutcome,
  Connection,
  Entity,
  EntityChange,
  EntityFilter,
  EntityRevision,
  Facet,
  KindCount,
  NewEntity,
  NewRelation,
  Page,
  Relation,
} from '@playbus/contracts';
import type { Paging } from '../paging';
import { route, type Transport } from '../transport';

export class EntitiesRoutes {
  constructor(private readonly api: Transport) {}

  kinds(paging?: Paging): Promise<Page<KindCount>> {
    return this.api.page('/kinds', 'kinds', paging);
  }

  list(query?: EntityFilter & Paging): Promise<Page<Entity>> {
    return this.api.page('/entities', 'entities', query);
  }

  get(id: string): Promise<Entity> {
    return this.api.request('GET', route`/entities/${id}`);
  }

  create(entity: NewEntity): Promise<Entity & { status: 'created' | 'skipped' }> {
    return this.api.post('/entities', entity);
  }

  update({ id, ...body }: Omit<EntityChange, 'expected'>): Promise<Entity> {
    return this.api.request('PATCH', route`/entities/${id}`, { body });
  }

  updateMany(changes: EntityChange[], options?: { validate?: boolean }): Promise<BatchOutcome> {
    const items = changes.map(({ id, expected, ...patch }) => ({ id, patch, expected }));
    return this.api.post('/entities/batch-update', { items, ...options });
  }

  remove(id: string): Promise<{ id: string }> {
    return this.api.request('DELETE', route`/entities/${id}`);
  }

  history(id: string, paging?: Paging): Promise<Page<EntityRevision>> {
    return this.api.page(route`/entities/${id}/history`, 'history', paging);
  }

  connections(id: string, paging?: Paging): Promise<Page<Connection>> {
    return this.api.page(route`/entities/${id}/connections`, 'connections', paging);
  }

  facets(id: string, paging?: Paging): Promise<Page<Facet>> {
    return this.api.page(route`/entities/${id}/facets`, 'facets', paging);
  }

  relate(relation: Omit<NewRelation, 'dedupe'>): Promise<Relation> {
    return this.api.post('/relations', relation);
  }

  unrelate(relationId: string): Promise<{ id: string }> {
    return this.api.request('DELETE', route`/relations/${relationId}`);
  }
}
