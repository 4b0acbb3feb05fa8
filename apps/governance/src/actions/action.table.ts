import type { ActionOutcome } from '@playbus/contracts';
import { type Change, insertRow, type ProjectedEvent, updateRow } from '@playbus/event-store';
import { recipientsOf } from '@playbus/policy';
import { Column, Entity, PrimaryColumn } from 'typeorm';
import {
  ACTION_STREAM,
  actingUser,
  type ActionChange,
  CHANGED,
  firstProgress,
  JUDGED,
  type Judgement,
} from './action';

/** Only what lists filter and sort by. The rest, arguments included, is in the events alone. */
@Entity('actions')
export class ActionRow {
  @PrimaryColumn('uuid') workspaceId!: string;
  @PrimaryColumn('timestamptz') createdAt!: Date;
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid', { nullable: true }) runId!: string | null;
  @Column('uuid', { nullable: true }) definitionId!: string | null;
  @Column('uuid', { nullable: true }) userId!: string | null;
  @Column('uuid', { nullable: true }) ownerId!: string | null;
  @Column('boolean') personal!: boolean;
  @Column('text') verb!: string;
  @Column('text', { nullable: true }) recipient!: string | null;
  @Column('text') outcome!: ActionOutcome;
}

export function projectActions(event: ProjectedEvent): Change[] {
  const { type, workspaceId, stream, time, cause } = event;
  if (type !== JUDGED && type !== CHANGED) return [];
  const id = stream.slice(ACTION_STREAM.length);
  if (type === CHANGED) {
    const { createdAt, progress, recipients } = event.detail as ActionChange;
    const edited = recipients && { recipient: recipients[0] ?? null };
    return [
      updateRow(ActionRow, { workspaceId, createdAt, id, outcome: progress.outcome, ...edited }),
    ];
  }
  const judgement = event.detail as Judgement;
  const { verb, args, step, ownerId = null, personal = false } = judgement;
  return [
    insertRow(ActionRow, {
      workspaceId,
      createdAt: time,
      id,
      runId: cause?.runId ?? null,
      definitionId: step?.definitionId ?? null,
      userId: actingUser(event) ?? null,
      ownerId,
      personal,
      verb,
      recipient: recipientsOf(verb, args)[0] ?? null,
      outcome: firstProgress(judgement).outcome,
    }),
  ];
}
