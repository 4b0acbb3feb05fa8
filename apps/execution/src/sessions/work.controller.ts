import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type Action,
  completeSession,
  evaluateCriteria,
  type Evidence,
  gradeCriterion,
  postEvidence,
  Refusal,
  type SessionChange,
  type SessionChoice,
  type SessionUpdate,
  updateSession,
} from '@playbus/contracts';
import { derivedId } from '@playbus/event-store';
import { RunDriver } from '../driver/run-driver';
import { Graders } from './graders';
import { checkClosable, close } from './rules/closing';
import { chooseForEvaluation, gradeByHand, record, takeEvidence } from './rules/grades';
import { checkedOnEntry } from './rules/stages';
import { update } from './rules/update';
import { commandKey, type LoadedSession, Sessions } from './sessions';
import { StageGates } from './stage-gates';

type Answer = Promise<SessionChange | Refusal | null>;

/** The verbs that change a session, for people, agents and steps alike. */
@Controller()
export class WorkController {
  constructor(
    private readonly sessions: Sessions,
    private readonly graders: Graders,
    private readonly gates: StageGates,
    private readonly driver: RunDriver,
  ) {}

  @Answers(updateSession)
  update(action: Action<SessionUpdate>): Answer {
    const { actor, cause, step, args } = action;
    return this.on(action, async (session) => {
      const { row } = session;
      await this.graders.refresh(action, session, checkedOnEntry(session, args.currentStage));
      const proposalId = derivedId('gate', commandKey(action));
      const waiter = cause?.runId === row.runId ? step?.key : undefined;
      const change = await this.sessions.perform(action, row, (now) =>
        update(now, args, { actor, cause, proposalId, waiter }),
      );
      if (change instanceof Refusal || !change.proposalId) return change;
      return (await this.gates.align(row)) ?? change;
    });
  }

  @Answers(postEvidence)
  postEvidence(action: Action<SessionChoice & { evidence: Evidence }>): Answer {
    const { actor, args } = action;
    return this.on(action, ({ row }) =>
      this.sessions.perform(action, row, (now, at) =>
        takeEvidence(now, args.evidence, { actor, at }),
      ),
    );
  }

  @Answers(gradeCriterion)
  grade(action: Action<SessionChoice & { key: string; passed: boolean; reason?: string }>): Answer {
    const { actor, args } = action;
    return this.on(action, ({ row }) =>
      this.sessions.perform(action, row, (now, at) => gradeByHand(now, args, { actor, at })),
    );
  }

  @Answers(evaluateCriteria)
  evaluate(action: Action<SessionChoice & { criterionKeys?: string[] }>): Answer {
    const { actor, args } = action;
    return this.on(action, async (session) => {
      const chosen = chooseForEvaluation(session, args.criterionKeys, actor);
      if (chosen instanceof Refusal) return chosen;
      const findings = await this.graders.examine(action, session, chosen.criteria);
      return this.sessions.perform(action, session.row, (now, at) =>
        record(now, findings, { actor, at }, chosen.skipped),
      );
    });
  }

  @Answers(completeSession)
  complete(action: Action<SessionChoice & { summary?: string; reason?: string }>): Answer {
    const { args } = action;
    return this.on(action, async (session) => {
      const { row, plan } = session;
      if (!checkClosable(session))
        await this.graders.refresh(action, session, plan.criteria, args.summary);
      const change = await this.sessions.perform(action, row, (now) => close(now, args));
      if (change instanceof Refusal) return change;
      // The outbox does both as well. They are done here so that the caller reads its own write.
      const run = { workspaceId: row.workspaceId, id: row.runId };
      const value = args.summary ?? null;
      await this.driver.send(run, { type: 'signal', step: '', value }, action.actor.agentId);
      await this.gates.align(row);
      return change;
    });
  }

  private async on(action: Action<SessionChoice>, act: (session: LoadedSession) => Answer): Answer {
    const session = await this.sessions.choose(action);
    return !session || session instanceof Refusal ? session : act(session);
  }
}
