import { Injectable } from '@nestjs/common';
import { Refusal } from '@playbus/contracts';
import { Settings } from '@playbus/service';
import { DataSource, type EntityManager } from 'typeorm';

const SIGNING_IN = 'attempts to sign in';

type Rule = { attempts: number; seconds: number; what: string };

/** Limits the guessing of passwords and of webhooks' signatures, across all replicas. */
@Injectable()
export class Attempts {
  private readonly rules: Record<'email' | 'from' | 'webhook', Rule>;

  constructor(
    private readonly database: DataSource,
    { limits }: Settings,
  ) {
    this.rules = {
      email: { attempts: 10, seconds: 300, what: SIGNING_IN },
      from: { attempts: 60, seconds: 60, what: SIGNING_IN },
      webhook: {
        attempts: limits.refusedWebhooks,
        seconds: 60,
        what: 'webhooks from this address were refused (PLAYBUS_MAX_REFUSED_WEBHOOKS)',
      },
    };
  }

  /** Counts before the password is checked, so that guesses sent all at once count too. */
  async count(kind: keyof Attempts['rules'], name: string): Promise<Refusal | undefined> {
    const { attempts, seconds, what } = this.rules[kind];
    const [{ count, wait }] = await this.database.query<[{ count: number; wait: number }]>(
      `INSERT INTO governance.sign_in_attempts AS kept (counter, count, expires_at)
       VALUES (lower($1), 1, now() + make_interval(secs => $2))
       ON CONFLICT (counter) DO UPDATE SET
         count = CASE WHEN kept.expires_at > now() THEN kept.count + 1 ELSE 1 END,
         expires_at = CASE WHEN kept.expires_at > now() THEN kept.expires_at ELSE excluded.expires_at END
       RETURNING count, ceil(extract(epoch FROM expires_at - now()))::integer AS wait`,
      [`${kind}:${name}`, seconds],
    );
    if (count <= attempts) return undefined;
    const message = `Too many ${what}. Try again in ${wait} seconds.`;
    return new Refusal('transient', 'too_many_attempts', message, undefined, wait * 1000);
  }

  /**
   * Takes back the one attempt that was right. Not all of them: whoever holds the same address in
   * another workspace could then guess without end.
   */
  async forgive(manager: EntityManager, userId: string): Promise<void> {
    await manager.query(
      `UPDATE governance.sign_in_attempts SET count = greatest(count - 1, 0)
       WHERE counter = (SELECT lower('email:' || email) FROM governance.users WHERE id = $1)`,
      [userId],
    );
  }
}
