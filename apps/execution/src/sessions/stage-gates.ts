import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import {
  type ById,
  type LoggedEvent,
  type ProposalDecided,
  Refusal,
  withdrawProposals,
} from '@playbus/contracts';
import { derivedId } from '@playbus/event-store';
import { GovernanceClient } from '@playbus/service';
import { sessionIdOf } from '../launches/run-starter';
import { decideGate, type GateDecision, passAwaited } from './rules/stages';
import { isOver } from './rules/state';
import { SESSION_CLOSED } from './session-events';
import { Sessions } from './sessions';
import { GATE_STEP, gateIntent, type WorkDetail } from './work-events';

/** Keeps a session's gate and its proposal in step. Each method may be repeated. */
@Injectable()
export class StageGates {
  constructor(
    private readonly sessions: Sessions,
    private readonly governance: GovernanceClient,
    private readonly bus: Bus,
  ) {}

  /** Files the proposal of the gate that is pending, or withdraws it if the session is over. */
  async align(ref: ById): Promise<Refusal | undefined> {
    const session = await this.sessions.load(ref);
    const { workspaceId, runId } = session.row;
    const { gate } = session.work;
    if (!gate) return undefined;
    const { proposalId } = gate;
    if (isOver(session)) {
      await this.bus.expect(withdrawProposals, { workspaceId, runId, drafts: false });
      return this.settle(ref, { proposalId, status: 'withdrawn' });
    }
    const verdict = await this.governance.ask(gateIntent(session, gate));
    // A proposal that was decided meanwhile has its decision on the way.
    if (verdict.decision !== 'deny' || verdict.code.startsWith('proposal_')) return undefined;
    await this.settle(ref, { proposalId, status: 'withdrawn', note: verdict.reason });
    return new Refusal('conflict', verdict.code, `The gate cannot be asked. ${verdict.reason}`);
  }

  async follow({ workspaceId, type, subjectId: id, detail }: LoggedEvent): Promise<void> {
    const opened = (detail as Partial<WorkDetail>).event?.type === 'gate_opened';
    if (id && (opened || type === SESSION_CLOSED)) await this.align({ workspaceId, id });
  }

  /** Once for each approval, so that one of them never passes two gates. */
  async hear(
    { workspaceId, actor, cause, data }: LoggedEvent,
    { proposalId, status, by, waiting }: ProposalDecided['decided'],
  ): Promise<void> {
    if (status !== 'approved' || !by || !cause || waiting?.step === GATE_STEP) return;
    const row = await this.sessions.find({ workspaceId, id: sessionIdOf(cause.runId) });
    if (row?.status !== 'active' || row.currentStage === null) return;
    const action = { workspaceId, actor, cause, key: derivedId('awaited', proposalId), args: null };
    await this.sessions.perform(action, row, (session) =>
      passAwaited(session, data?.verb as string),
    );
  }

  /** The move is still its asker's, so a chain that an agent set off stays that agent's. */
  async settle(ref: ById, decision: GateDecision): Promise<undefined> {
    const { row, work } = await this.sessions.load(ref);
    if (!work.gate) return;
    const { actor, cause } = work.gate;
    const origin = { workspaceId: row.workspaceId, actor, cause };
    await this.sessions.execute(origin, row, (session) => decideGate(session, decision));
  }
}
