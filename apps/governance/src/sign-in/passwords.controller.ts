import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  attemptPassword,
  type ById,
  countRefusedWebhook,
  type PasswordStanding,
  readPasswordStanding,
  Refusal,
  setPassword,
  type StoredPassword,
} from '@playbus/contracts';
import { DataSource } from 'typeorm';
import { CurrentRights } from '../users/current-rights';
import { Attempts } from './attempts';
import { SignIns } from './sign-ins';

/** Each costs a slow hash. Someone in more workspaces than this names the one they want. */
const MOST_CHECKED = 3;

const NO_PASSWORD = new Refusal(
  'forbidden',
  'no_password',
  'The operator has no password, and signs in with a link from "playbus user link".',
);

@Controller()
export class PasswordsController {
  constructor(
    private readonly database: DataSource,
    private readonly signIns: SignIns,
    private readonly attempts: Attempts,
    private readonly rights: CurrentRights,
  ) {}

  @Answers(countRefusedWebhook)
  async refusedWebhook({ from }: { from: string }): Promise<null | Refusal> {
    return (await this.attempts.count('webhook', from)) ?? null;
  }

  @Answers(attemptPassword)
  async attempt(request: {
    email: string;
    workspace?: string;
    from: string;
  }): Promise<StoredPassword[] | Refusal> {
    const { email, workspace, from } = request;
    const limited =
      (await this.attempts.count('from', from)) ?? (await this.attempts.count('email', email));
    if (limited) return limited;
    const users = await this.signIns.usersWith(email, workspace);
    return this.database.query(
      `SELECT user_id AS "userId", hash AS "passwordHash" FROM governance.passwords
       WHERE user_id = ANY($1::uuid[]) ORDER BY array_position($1::uuid[], user_id) LIMIT $2`,
      [users.map(({ id }) => id), MOST_CHECKED],
    );
  }

  /** A fresh link stands in for the present password, which is how a forgotten one is replaced. */
  @Answers(readPasswordStanding)
  async standing({ id }: ById): Promise<(PasswordStanding & { email: string }) | Refusal> {
    const [found] = await this.database.query<
      { email: string; isSet: boolean; isFresh: boolean }[]
    >(
      `SELECT email, EXISTS (SELECT FROM governance.passwords WHERE user_id = users.id) AS "isSet",
         method = 'link' AND sign_ins.created_at > now() - interval '15 minutes' AS "isFresh"
       FROM governance.sign_ins JOIN governance.users ON users.id = user_id
       WHERE sign_ins.id = $1 AND email IS NOT NULL`,
      [id],
    );
    if (!found) return NO_PASSWORD;
    const { email, isSet, isFresh } = found;
    return { email, isSet, needsCurrent: isSet && !isFresh };
  }

  @Answers(setPassword)
  async set({ id, passwordHash }: ById & { passwordHash: string }): Promise<null | Refusal> {
    const change = this.database.transaction(async (manager) => {
      const [changed] = await manager.query<{ userId: string }[]>(
        `INSERT INTO governance.passwords (user_id, hash)
         SELECT user_id, $2 FROM governance.sign_ins WHERE id = $1
         ON CONFLICT (user_id) DO UPDATE SET hash = $2 RETURNING user_id AS "userId"`,
        [id, passwordHash],
      );
      if (!changed) return new Refusal('unauthenticated', 'signed_out', 'This sign-in has ended.');
      await manager.query(
        `WITH links AS (UPDATE governance.sign_in_links SET used = true WHERE user_id = $1)
         DELETE FROM governance.sign_ins WHERE user_id = $1 AND id <> $2`,
        [changed.userId, id],
      );
      return null;
    });
    return this.rights.changedBy(change);
  }
}
