import type {
  ActionOutcome,
  EventKey,
  Intent,
  LoggedAction,
  NewEvent,
  Verdict,
} from '@playbus/contracts';
import { type Change, insertRow, type ProjectedEvent } from '@playbus/event-store';
import { Column, Entity, PrimaryColumn } from 'typeorm';

/** Only what the list filters and sorts by. The rest, arguments included, is in the event alone. */
@Entity('actions')
export class ActionRow {
  @PrimaryColumn('uuid') workspaceId!: string;
  @PrimaryColumn('timestamptz') createdAt!: Date;
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid', { nullable: true }) runId!: string | null;
  @Column('uuid', { nullable: true }) userId!: string | null;
  @Column('text') outcome!: ActionOutcome;
}

export interface Judgement extends Pick<Intent, 'verb' | 'risk' | 'args' | 'step'> {
  verdict: Verdict;
}

const JUDGED = 'playbus.action.judged';
const STREAM = 'action:';
const OUTCOME: Record<Verdict['decision'], ActionOutcome> = { allow: 'allowed', deny: 'denied' };

/** An action is a stream of its own, so a second verdict under its key conflicts. */
export function judgementKey(actionKey: string): EventKey {
  return { stream: STREAM + actionKey, version: 1 };
}

export function actionJudged(intent: Intent, verdict: Verdict): NewEvent<Judgement> {
  const { key, verb, risk, args, step } = intent;
  const { stream, version } = judgementKey(key);
  return { stream, version, type: JUDGED, detail: { verb, risk, args, step, verdict } };
}

export function projectActions(event: ProjectedEvent): Change[] {
  if (event.type !== JUDGED) return [];
  const { workspaceId, stream, time, actor, cause, detail } = event;
  return [
    insertRow(ActionRow, {
      workspaceId,
      createdAt: time,
      id: stream.slice(STREAM.length),
      runId: cause?.runId ?? null,
      userId: actor.startedBy ?? actor.userId ?? null,
      outcome: OUTCOME[(detail as Judgement).verdict.decision],
    }),
  ];
}

export function toLoggedAction(
  { id, runId, outcome }: ActionRow,
  { actor, time, detail: { verdict, ...intent } }: ProjectedEvent<Judgement>,
): LoggedAction {
  const { code, reason } = verdict.decision === 'deny' ? verdict : { code: null, reason: null };
  return { id, ...intent, actor, runId, outcome, code, reason, createdAt: time };
}
