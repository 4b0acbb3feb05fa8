import { type Intent, type NewNotification, notifyUser, type User } from '@playbus/contracts';
import { checkRecipients, countsAs, type Denial, judge } from '@playbus/policy';
import type { EntitiesThen } from '../records/entities-then';
import { Addressees } from './addressees';
import { RateWindows, type Stopped } from './rate-windows';
import type { Setting } from './setting';

interface Parties {
  owner?: User;
  notified?: User;
  /** The outside parties that it reaches. */
  recipients: string[];
}

/** `ask`: a person would have had to approve it. `hold`: it goes by itself after `holdMs`. */
export type Judgement = Parties &
  (Stopped | { decision: 'allow' | 'ask' } | { decision: 'hold'; holdMs: number });

const SETTINGS = new Map([
  ['recipient_excluded', 'exclude_recipients_in'],
  ['recipient_not_allowed', 'allowed_recipients'],
]);

function stopped(denial: Denial): Stopped {
  return { ...denial, guardrail: SETTINGS.get(denial.code) ?? denial.code };
}

/** What governance would have answered. No draft stays pending, so none is a duplicate. */
export class Judgements {
  private readonly addressees = new Addressees();
  private readonly rates = new RateWindows();

  constructor(
    private readonly setting: Setting,
    private readonly entities: EntitiesThen,
  ) {}

  /** `granted`: an approved gate has shown this very action. */
  async on(intent: Intent, granted: boolean): Promise<Judgement> {
    const { findUser, rules, agenda } = this.setting;
    const { userId, startedBy } = intent.actor;
    if (intent.guardrails?.excludeRecipientsIn) intent.excluded = await this.excluded(intent);
    const rights = { user: findUser(userId)?.role, starter: findUser(startedBy)?.role };
    const ruling = judge(intent, rights, rules);
    const { owner, notified, unknown } = this.partiesOf(intent);
    const recipients = this.addressees.recipientsOf(intent);
    const saying = (decision: 'allow' | 'ask'): Judgement => ({
      decision,
      owner,
      notified,
      recipients,
    });
    const denying = ({ decision, code, reason, guardrail }: Stopped): Judgement => {
      return { decision, code, reason, guardrail, owner, notified, recipients };
    };
    if (ruling.decision === 'deny') return denying(stopped(ruling));
    const kind = countsAs(intent, ruling);
    if (ruling.decision === 'allow' && !kind) return saying('allow');
    if (unknown) return denying(stopped(unknown));
    const { verb, args, step, guardrails } = intent;
    const counted = kind && { verb, args, step, guardrails, kind, owner: owner as User, notified };
    const limited = counted && this.rates.count(this.addressees.countersOf(counted), agenda.now);
    if (limited) return denying(limited);
    if (ruling.decision === 'allow' || granted) return saying('allow');
    const { holdMs } = ruling;
    return holdMs === undefined
      ? saying('ask')
      : { decision: 'hold', holdMs, owner, notified, recipients };
  }

  /** A held send meets the lists again as it goes. */
  async onRelease(intent: Intent): Promise<Stopped | undefined> {
    const denial = checkRecipients({ ...intent, excluded: await this.excluded(intent) });
    return denial && stopped(denial);
  }

  private async excluded({ verb, args, guardrails }: Intent): Promise<Intent['excluded']> {
    const recipients = this.addressees.recipientsOf({ verb, args });
    const kinds = guardrails?.excludeRecipientsIn ?? [];
    return recipients.length > 0 ? this.entities.excluded(kinds, recipients) : [];
  }

  private partiesOf(intent: Intent): Omit<Parties, 'recipients'> & { unknown?: Denial } {
    const { findUser } = this.setting;
    const { verb, args, actor, guardrails, risk, proposal } = intent;
    const terms = guardrails?.scope === 'personal' && risk !== 'gate' ? undefined : proposal;
    const approvers = terms?.approvers ?? [];
    const named = terms?.owner ?? (terms?.waits ? approvers[0] : undefined);
    const name = named ?? actor.startedBy ?? actor.userId ?? '';
    const owner = findUser(name);
    const notified =
      verb === notifyUser.name
        ? findUser((args as NewNotification).user ?? actor.userId)
        : undefined;
    const missing = owner ? approvers.find((one) => !findUser(one)) : name;
    if (missing === undefined) return { owner, notified };
    const part = approvers.includes(missing) ? 'approver' : 'owner';
    const reason = `Its ${part} "${missing}" is not a user of this workspace.`;
    return { notified, unknown: { decision: 'deny', code: `unknown_${part}`, reason } };
  }
}
