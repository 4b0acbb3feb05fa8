import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type Action,
  type AsOf,
  attachFacet,
  detachFacet,
  type Facet,
  type FacetChange,
  type FacetReference,
  invalidField,
  listFacets,
  type NewFacet,
  notFound,
  type Page,
  type PageRequest,
  Refusal,
  updateFacet,
} from '@playbus/contracts';
import { EventLog } from '@playbus/event-store';
import {
  decideAttach,
  decideFacetUpdate,
  facetDetached,
  facetId,
  type FacetState,
  loadHead,
  stateIn,
  streamOf,
  type Transition,
} from '@playbus/records';
import { Settings } from '@playbus/service';
import { checkEntitiesExist } from '../entities/existence';
import { RecordReader } from '../records/record-reader';
import { selectFacets } from './facet.table';

function nameOf({ facetId: id, entityId, slug }: FacetReference): string {
  return id ?? `${slug} of ${entityId}`;
}

@Controller()
export class FacetsController {
  constructor(
    private readonly log: EventLog,
    private readonly records: RecordReader,
    private readonly settings: Settings,
  ) {}

  @Answers(attachFacet)
  attach(action: Action<NewFacet>): Promise<{ created: boolean; facet: Facet } | Refusal> {
    const { entityId, contextEntityId } = action.args;
    const id = facetId(action);
    return this.log.perform<{ created: boolean; facet: Facet }, Transition<Facet>>(action, {
      contends: streamOf('entity_facet', id),
      decide: async (time) => {
        const [head, missing] = await Promise.all([
          loadHead<FacetState>(this.log, 'entity_facet', action.workspaceId, id),
          checkEntitiesExist(this.records, action, { entityId, contextEntityId }),
        ]);
        return missing ?? decideAttach(head, action, time, this.settings.limits);
      },
      recall: (event) => ({ created: true, facet: stateIn(event) }),
    });
  }

  @Answers(updateFacet)
  update(action: Action<FacetChange>): Promise<Facet | Refusal> {
    const { args } = action;
    return this.log.perform<Facet, Transition<Facet>>(action, {
      contends: streamOf('entity_facet', nameOf(args)),
      decide: async (time) => {
        const facet = (await this.find(action)) ?? notFound('facet', nameOf(args));
        return facet instanceof Refusal
          ? facet
          : decideFacetUpdate(facet, args, time, this.settings.limits);
      },
      recall: stateIn,
    });
  }

  @Answers(detachFacet)
  detach(action: Action<FacetReference>): Promise<{ facetId: string | null } | Refusal> {
    return this.log.perform<{ facetId: string | null }, Transition<Facet>>(action, {
      contends: streamOf('entity_facet', nameOf(action.args)),
      decide: async () => {
        const facet = await this.find(action);
        if (facet instanceof Refusal) return facet;
        return {
          events: facet ? [facetDetached(facet)] : [],
          result: { facetId: facet?.id ?? null },
        };
      },
      recall: (event) => ({ facetId: stateIn(event).id }),
    });
  }

  @Answers(listFacets)
  async list(request: PageRequest & AsOf & { entityId: string }): Promise<Page<Facet> | Refusal> {
    const { entityId } = request;
    const missing = await checkEntitiesExist(this.records, request, { entityId });
    return missing ?? this.records.page<FacetState>(selectFacets(request, entityId), request);
  }

  private async find({
    workspaceId,
    args,
  }: Action<FacetReference>): Promise<FacetState | Refusal | undefined> {
    const { facetId: id, entityId, slug } = args;
    if (id !== undefined)
      return (await loadHead<FacetState>(this.log, 'entity_facet', workspaceId, id)).state;
    if (entityId === undefined || slug === undefined) {
      return invalidField('facetId', 'missing_field', 'Give facetId, or entityId and facetSlug.');
    }
    const found =
      (await checkEntitiesExist(this.records, { workspaceId }, { entityId })) ??
      (await this.records.all<FacetState>(selectFacets({ workspaceId }, entityId, slug), 2));
    if (found instanceof Refusal) return found;
    if (found.length < 2) return found[0];
    const message = `The entity "${entityId}" has the role "${slug}" in several contexts. Name one by its facetId.`;
    return new Refusal('conflict', 'ambiguous_facet', message);
  }
}
