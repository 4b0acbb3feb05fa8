import { type Email, type Intent, sendEmail } from '@playbus/contracts';
import { type Counted, type Counter, countersOf, recipientsOf } from '@playbus/policy';
import { LRUCache } from 'lru-cache';

interface Known {
  recipients: string[];
  /** Those of the last action that went to them. */
  counted?: Omit<Counted, 'args'> & { counters: Counter[] };
}

/** Remembers what policy makes of an email's addresses, whose parsing is a third of a draft's cost. */
export class Addressees {
  private readonly known = new LRUCache<string, Known>({ max: 20_000 });

  recipientsOf(action: Pick<Intent, 'verb' | 'args'>): string[] {
    return this.find(action)?.recipients ?? recipientsOf(action.verb, action.args);
  }

  countersOf(action: Counted): Counter[] {
    const known = this.find(action);
    if (!known) return countersOf(action);
    const { verb, kind, owner, guardrails, step } = action;
    const last = known.counted;
    const isAlike =
      last?.kind === kind &&
      last.owner === owner &&
      last.guardrails === guardrails &&
      last.step?.definitionId === step?.definitionId;
    if (isAlike) return last.counters;
    known.counted = { verb, kind, owner, guardrails, step, counters: countersOf(action) };
    return known.counted.counters;
  }

  private find({ verb, args }: Pick<Intent, 'verb' | 'args'>): Known | undefined {
    if (verb !== sendEmail.name) return undefined;
    const { to, cc, bcc } = args as Email;
    const [address] = to;
    if (address === undefined || to.length > 1 || cc?.length || bcc?.length) return undefined;
    let known = this.known.get(address);
    if (!known) this.known.set(address, (known = { recipients: recipientsOf(verb, args) }));
    return known;
  }
}
