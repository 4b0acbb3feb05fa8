import { Injectable } from '@nestjs/common';
import type { Gate, Intent, NewEvent } from '@playbus/contracts';
import { derivedId, EventLog } from '@playbus/event-store';
import { grantedCalls, mayUseGate, wasShown } from '@playbus/policy';
import { Actions } from '../actions/actions';
import { waitsFor } from './filing';

/**
 * The earlier proposals that spare an action one of its own. Each answer comes with an event to
 * commit beside the verdict, which conflicts if another action has meanwhile relied on the same.
 */
@Injectable()
export class Precedents {
  constructor(
    private readonly log: EventLog,
    private readonly actions: Actions,
  ) {}

  /** The approved gate of the same run that showed exactly this action, or granted it to an agent, unless it is used up. */
  async gateFor(intent: Intent): Promise<{ id: string; by?: string; use: NewEvent } | undefined> {
    const { workspaceId, gateId, cause } = intent;
    if (!gateId || !mayUseGate(intent)) return undefined;
    const gate = await this.actions.find(workspaceId, gateId);
    if (gate?.risk !== 'gate' || gate.progress.status !== 'approved') return undefined;
    const { next } = gate.args as Gate;
    const showed = wasShown(next, intent);
    const uses = showed ? 1 : grantedCalls(next, intent);
    if (uses === 0 || gate.cause?.runId !== cause?.runId) return undefined;
    const stream = `${showed ? 'gate' : 'gate-calls'}:${gate.id}`;
    const used = (await this.log.last(workspaceId, stream))?.version ?? 0;
    if (used >= uses) return undefined;
    const use = { stream, version: used + 1, type: 'playbus.gate.used' };
    return { id: gate.id, by: gate.progress.decision?.by, use };
  }

  /** The draft that is pending for the same step and record, or the events that make this one it. */
  async draftFor(intent: Intent): Promise<{ pendingId: string } | NewEvent[]> {
    const { workspaceId, step, proposal, key, actor, guardrails } = intent;
    if (proposal?.record === undefined || !step || waitsFor(intent)) return [];
    // Each user's personal run has drafts of its own.
    const whose = guardrails?.scope === 'personal' ? (actor.startedBy ?? actor.userId ?? '') : '';
    const stream = `draft:${derivedId(step.definitionId, step.nodeId, proposal.record, whose)}`;
    const last = await this.log.last<{ id: string }>(workspaceId, stream);
    const earlier = last && (await this.actions.find(workspaceId, last.detail.id));
    if (earlier?.progress.status === 'pending') return { pendingId: earlier.id };
    const version = (last?.version ?? 0) + 1;
    return [{ stream, version, type: 'playbus.draft.filed', detail: { id: key } }];
  }
}
