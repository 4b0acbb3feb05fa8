import type { Intent, User } from '@playbus/contracts';
import {
  checkRecipients,
  countersOf,
  countsAs,
  type Denial,
  findParties,
  judge,
  partiesNamed,
  RateWindows,
  recipientsOf,
  rightsOf,
  type Stopped,
} from '@playbus/policy';
import type { EntitiesThen } from '../records/entities-then';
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
    const rights = rightsOf(findUser(userId), findUser(startedBy));
    const ruling = judge(intent, rights, rules);
    const { verb, args, step, guardrails } = intent;
    const parties = findParties(partiesNamed(intent), findUser);
    const { owner, notified }: Partial<Parties> = 'decision' in parties ? {} : parties;
    const recipients = recipientsOf(verb, args);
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
    if ('decision' in parties) return denying(stopped(parties));
    const counted = kind && { verb, args, step, guardrails, kind, owner: owner as User, notified };
    const limited = counted && this.rates.count(countersOf(counted), agenda.now);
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
    const recipients = recipientsOf(verb, args);
    const kinds = guardrails?.excludeRecipientsIn ?? [];
    return recipients.length > 0 ? this.entities.excluded(kinds, recipients) : [];
  }
}
