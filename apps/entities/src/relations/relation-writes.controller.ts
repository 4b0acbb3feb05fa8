import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type Action,
  createRelation,
  deleteRelation,
  type NewRelation,
  notFound,
  Refusal,
  type Relation,
} from '@playbus/contracts';
import { type Decision, EventLog } from '@playbus/event-store';
import {
  decideRelate,
  loadHead,
  relationDeleted,
  type RelationState,
  stateIn,
  streamOf,
  type Transition,
} from '@playbus/records';
import { Settings } from '@playbus/service';
import { checkEntitiesExist } from '../entities/existence';
import { claimStream, nextClaim } from '../records/claim';
import { RecordReader } from '../records/record-reader';
import { selectRelations } from './select-relations';

interface Creation {
  created: boolean;
  relation: Relation;
}

@Controller()
export class RelationWritesController {
  constructor(
    private readonly log: EventLog,
    private readonly records: RecordReader,
    private readonly settings: Settings,
  ) {}

  @Answers(createRelation)
  create(action: Action<NewRelation>): Promise<Creation | Refusal> {
    const { workspaceId, args } = action;
    const { sourceEntityId, targetEntityId, type, dedupe } = args;
    const claim = claimStream('relation', sourceEntityId, targetEntityId, type);
    const alike = selectRelations(
      { workspaceId, entityId: sourceEntityId, direction: 'outbound', relationTypes: [type] },
      [targetEntityId],
    );
    const decide = async (time: string): Promise<Decision<Creation> | Refusal> => {
      const [claimed, missing] = await Promise.all([
        nextClaim(this.log, workspaceId, claim),
        checkEntitiesExist(this.records, { workspaceId }, { sourceEntityId, targetEntityId }),
      ]);
      const decision = missing ?? decideRelate(action, time, this.settings.limits);
      if (decision instanceof Refusal) return decision;
      const existing = dedupe && (await this.records.first<RelationState>(alike));
      if (existing) return { events: [], result: { created: false, relation: existing } };
      return {
        events: [...decision.events, claimed],
        result: { created: true, relation: decision.result },
      };
    };
    return this.log.perform<Creation, Transition<Relation>>(action, {
      contends: claim,
      decide,
      recall: (event) => ({ created: true, relation: stateIn(event) }),
    });
  }

  @Answers(deleteRelation)
  delete(action: Action<{ id: string }>): Promise<{ id: string } | Refusal> {
    const { id } = action.args;
    return this.log.perform(action, {
      contends: streamOf('relation', id),
      decide: async () => {
        const { state } = await loadHead<RelationState>(
          this.log,
          'relation',
          action.workspaceId,
          id,
        );
        return state
          ? { events: [relationDeleted(state)], result: { id } }
          : notFound('relation', id);
      },
      recall: () => ({ id }),
    });
  }
}
