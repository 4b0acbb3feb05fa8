import { Injectable } from '@nestjs/common';
import { type Intent, Refusal, type Verdict } from '@playbus/contracts';
import { EventLog } from '@playbus/event-store';
import { checkRecipients, checkSwitchedOn, countsAs, judge } from '@playbus/policy';
import { CurrentRules } from '../rules/current-rules';
import { CurrentRights } from '../users/current-rights';
import { type ActionState, currentArgs, currentVerdict } from './action';
import { Actions } from './actions';
import { Hearings } from './hearings';
import { judged, toJudgement } from './judgement';
import { failed } from './outcomes';

/** Judges each action once, and commits the verdict, its counts and its proposal together. */
@Injectable()
export class Verdicts {
  constructor(
    private readonly log: EventLog,
    private readonly actions: Actions,
    private readonly rights: CurrentRights,
    private readonly rules: CurrentRules,
    private readonly hearings: Hearings,
  ) {}

  async on(intent: Intent): Promise<Verdict> {
    const { workspaceId, actor, cause, key } = intent;
    const ruling = judge(intent, await this.rights.of(intent), await this.rules.of(workspaceId));
    const remembers = ruling.decision === 'propose' || countsAs(intent, ruling) !== undefined;
    if (remembers) {
      const heard = await this.hearings.hear(intent, ruling);
      return 'decision' in heard ? heard : this.again(heard, intent);
    }
    // Appends without looking first: a repeat is rare, and shows itself by its conflict.
    const verdict: Verdict = ruling.decision === 'deny' ? ruling : { decision: 'allow' };
    const { events } = judged(intent, toJudgement(intent, ruling, verdict));
    const appended = await this.log.append({ workspaceId, actor, cause, events });
    if (appended === 'committed') return verdict;
    return this.again(await this.actions.get(workspaceId, key), intent);
  }

  /** The current verdict. What is about to be sent is held to the rules and lists as they are now. */
  private async again(action: ActionState, { guardrails, excluded }: Intent): Promise<Verdict> {
    const off = action.filing && checkSwitchedOn(action, await this.rules.of(action.workspaceId));
    const denial =
      off ??
      checkRecipients({
        verb: action.verb,
        args: currentArgs(action),
        guardrails: guardrails ?? action.filing?.guardrails,
        excluded,
      });
    const isDue = (one: ActionState): boolean =>
      currentVerdict(one).decision === 'allow' && !one.progress.performedAt;
    if (!denial || !isDue(action)) return currentVerdict(action);
    const error = { code: denial.code, message: denial.reason };
    const blocked = await this.actions.change(action, (now) =>
      isDue(now) ? failed(now, 'blocked', error) : undefined,
    );
    return blocked instanceof Refusal ? denial : currentVerdict(blocked);
  }
}
