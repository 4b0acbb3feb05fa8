import type { ProposalStatus } from '@playbus/contracts';
import { type Change, insertRow, type ProjectedEvent, updateRow } from '@playbus/event-store';
import { Column, Entity, PrimaryColumn } from 'typeorm';
import {
  ACTION_STREAM,
  actingUser,
  type ActionChange,
  CHANGED,
  JUDGED,
  type Judgement,
} from '../actions/action';
import { targetOf } from './summary';

/** What finds proposals. What they show is in their actions' events. */
@Entity('proposals')
export class ProposalRow {
  @PrimaryColumn('uuid') workspaceId!: string;
  @PrimaryColumn('uuid') id!: string;
  @Column('text') status!: ProposalStatus;
  @Column('text') verb!: string;
  @Column('text') targetType!: string;
  @Column('text') changeType!: string;
  @Column('uuid', { nullable: true }) runId!: string | null;
  @Column('uuid', { nullable: true }) definitionId!: string | null;
  @Column('text', { nullable: true }) definitionName!: string | null;
  @Column('uuid', { nullable: true }) userId!: string | null;
  /** Its owner and its approvers. */
  @Column('uuid', { array: true }) deciderIds!: string[];
  @Column('boolean') personal!: boolean;
  @Column('boolean') waits!: boolean;
  @Column('boolean') ownWish!: boolean;
  /** Whether a policy rule for people's runs has any bearing on it. */
  @Column('boolean') tiered!: boolean;
  /** When it expires, or is released. */
  @Column('timestamptz', { nullable: true }) dueAt!: Date | null;
  /** What a person made of it. */
  @Column('text', { nullable: true }) review!: 'approved' | 'edited' | 'rejected' | null;
  @Column('timestamptz') createdAt!: Date;
}

function reviewOf({ status, decision }: ActionChange['progress']): ProposalRow['review'] {
  if (!decision?.by || status === 'withdrawn') return null;
  if (status === 'rejected') return status;
  return decision.args === undefined ? 'approved' : 'edited';
}

export function projectProposals(event: ProjectedEvent): Change[] {
  const { type, workspaceId, stream, time, actor, cause } = event;
  if (type === CHANGED) {
    const { progress } = event.detail as ActionChange;
    const { status } = progress;
    if (!status) return [];
    const id = stream.slice(ACTION_STREAM.length);
    return [updateRow(ProposalRow, { workspaceId, id, status, review: reviewOf(progress) })];
  }
  if (type !== JUDGED) return [];
  const { filing, verb, risk, args, step, personal = false } = event.detail as Judgement;
  if (!filing) return [];
  const { targetType, changeType } = targetOf(verb, args);
  return [
    insertRow(ProposalRow, {
      workspaceId,
      id: stream.slice(ACTION_STREAM.length),
      status: 'pending',
      verb,
      targetType,
      changeType,
      runId: cause?.runId ?? null,
      definitionId: step?.definitionId ?? null,
      definitionName: step?.definitionName ?? null,
      userId: actingUser(event) ?? null,
      deciderIds: [filing.ownerId, ...filing.approverIds],
      personal,
      waits: filing.waits,
      ownWish: filing.ownWish,
      tiered: risk !== 'gate' && !actor.agentId && !filing.releaseAt,
      dueAt: filing.releaseAt ?? filing.expiresAt ?? null,
      review: null,
      createdAt: time,
    }),
  ];
}
