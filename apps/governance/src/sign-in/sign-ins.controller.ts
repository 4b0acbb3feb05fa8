import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type Action,
  closeSignIn,
  createSignInLink,
  type NewLink,
  notFound,
  openSignIn,
  type Principal,
  type Proof,
  readSignIn,
  Refusal,
  revokeSignIns,
  SCOPES,
  SIGN_IN_KEY,
  SIGN_IN_SECONDS,
  type SignInLink,
} from '@playbus/contracts';
import { checkEnabled, EVERYDAY_SCOPES } from '@playbus/policy';
import { DataSource, type EntityManager } from 'typeorm';
import { CurrentRights } from '../users/current-rights';
import { UserRow } from '../users/user.table';
import { Users } from '../users/users';
import { operatorId, Workspaces } from '../workspaces/workspaces';
import { Attempts } from './attempts';
import { SignIns } from './sign-ins';

interface Holder {
  workspaceId: string;
  userId: string;
  operatorMark: string | null;
}

const HOLDER =
  'workspace_id AS "workspaceId", user_id AS "userId", operator_mark AS "operatorMark"';

const SIGNED_OUT = new Refusal('unauthenticated', 'signed_out', 'This sign-in has ended.');
const REFUSALS: Record<Proof['method'], Refusal> = {
  link: new Refusal(
    'unauthenticated',
    'invalid_link',
    'This link has been used or has expired. An admin can make another with "playbus user link".',
  ),
  password: new Refusal('unauthenticated', 'wrong_password', 'The password has just been changed.'),
  oidc: new Refusal('unauthenticated', 'unknown_user', 'No enabled user has this email address.'),
};

@Controller()
export class SignInsController {
  constructor(
    private readonly database: DataSource,
    private readonly signIns: SignIns,
    private readonly attempts: Attempts,
    private readonly users: Users,
    private readonly workspaces: Workspaces,
    private readonly rights: CurrentRights,
  ) {}

  @Answers(createSignInLink)
  async link({ workspaceId, args }: Action<NewLink>): Promise<Omit<SignInLink, 'url'> | Refusal> {
    const user = await this.users.find(workspaceId, args.user);
    if (!user) return notFound('user', args.user);
    const disabled = checkEnabled(user, 'conflict');
    if (disabled) return disabled;
    const isOperator = user.id === operatorId(workspaceId);
    if (isOperator && !args.byOperator) {
      const message = "Only the operator's key can make a link for the operator.";
      return new Refusal('forbidden', 'operator_only', message);
    }
    // The operator's is short, since `up` prints it where a log may keep it.
    const [mark, life] = isOperator ? [this.signIns.operatorMark, '1 hour'] : [null, '24 hours'];
    const [{ expiresAt }] = await this.database.query<[{ expiresAt: Date }]>(
      `INSERT INTO governance.sign_in_links (hash, workspace_id, user_id, operator_mark, expires_at)
       VALUES ($1, $2, $3, $4, now() + $5::interval)
       ON CONFLICT (hash) DO UPDATE SET hash = $1 RETURNING expires_at AS "expiresAt"`,
      [args.linkHash, workspaceId, user.id, mark, life],
    );
    return { handle: user.handle, expiresAt: expiresAt.toISOString() };
  }

  @Answers(revokeSignIns)
  async revoke(action: Action<Omit<NewLink, 'linkHash'>>): Promise<{ handle: string } | Refusal> {
    const { workspaceId, args } = action;
    const user = await this.users.find(workspaceId, args.user);
    if (!user) return notFound('user', args.user);
    if (user.id === operatorId(workspaceId) && !args.byOperator)
      return new Refusal(
        'forbidden',
        'operator_only',
        'Only the operator can sign the operator out.',
      );
    const change = this.database.transaction(async (manager) => {
      // The first two wait for a sign-in that is under way, which the last then sees.
      for (const statement of [
        'DELETE FROM governance.passwords',
        'UPDATE governance.sign_in_links SET used = true',
        'DELETE FROM governance.sign_ins',
      ]) {
        await manager.query(`${statement} WHERE user_id = $1`, [user.id]);
      }
    });
    await this.rights.changedBy(change);
    return { handle: user.handle };
  }

  @Answers(openSignIn)
  async open(request: {
    tokenHash: string;
    proof: Proof;
  }): Promise<{ workspaceId: string } | Refusal> {
    const { tokenHash, proof } = request;
    // Before the transaction, which must not wait for a second connection of the pool.
    const [user] =
      proof.method === 'oidc' ? await this.signIns.usersWith(proof.email, proof.workspace) : [];
    return this.database.transaction(async (manager) => {
      const holder =
        proof.method === 'oidc'
          ? user && { workspaceId: user.workspaceId, userId: user.id, operatorMark: null }
          : await this.redeem(manager, proof);
      if (!holder || !this.stands(holder)) return REFUSALS[proof.method];
      const { workspaceId, userId, operatorMark } = holder;
      const person = await manager.findOneBy(UserRow, { id: userId });
      const disabled = person && checkEnabled(person, 'unauthenticated');
      if (disabled) return disabled;
      await manager.query(
        `INSERT INTO governance.sign_ins (hash, workspace_id, user_id, operator_mark, method, expires_at)
         VALUES ($1, $2, $3, $4, $5, now() + make_interval(secs => $6))`,
        [tokenHash, workspaceId, userId, operatorMark, proof.method, SIGN_IN_SECONDS],
      );
      return { workspaceId };
    });
  }

  @Answers(closeSignIn)
  async close({ tokenHash }: { tokenHash: string }): Promise<null> {
    await this.rights.changedBy(
      this.database.query('DELETE FROM governance.sign_ins WHERE hash = $1', [tokenHash]),
    );
    return null;
  }

  @Answers(readSignIn)
  async read(request: { tokenHash: string; workspace?: string }): Promise<Principal | Refusal> {
    const [held] = await this.database.query<(Holder & { id: string })[]>(
      `SELECT id, ${HOLDER} FROM governance.sign_ins WHERE hash = $1 AND expires_at > now()`,
      [request.tokenHash],
    );
    if (!held || !this.stands(held)) return SIGNED_OUT;
    const operator = held.operatorMark !== null;
    const workspaceId = request.workspace
      ? (await this.workspaces.find(request.workspace))?.id
      : held.workspaceId;
    if (!workspaceId || (!operator && workspaceId !== held.workspaceId)) {
      return new Refusal('forbidden', 'wrong_workspace', 'You cannot open that workspace.');
    }
    const userId = operator ? operatorId(workspaceId) : held.userId;
    const user = await this.users.find(workspaceId, userId);
    if (!user || user.disabled) return SIGNED_OUT;
    const { role } = user;
    const scopes = role === 'admin' ? [...SCOPES] : EVERYDAY_SCOPES;
    const actor = { kind: 'person', userId } as const;
    return { keyId: SIGN_IN_KEY + held.id, workspaceId, actor, role, scopes, operator };
  }

  private stands({ operatorMark }: Holder): boolean {
    return operatorMark === null || operatorMark === this.signIns.operatorMark;
  }

  private async redeem(
    manager: EntityManager,
    proof: Exclude<Proof, { method: 'oidc' }>,
  ): Promise<Holder | undefined> {
    if (proof.method === 'link') {
      const [[holder]] = await manager.query<[Holder[]]>(
        `UPDATE governance.sign_in_links SET used = true
         WHERE hash = $1 AND NOT used AND expires_at > now() RETURNING ${HOLDER}`,
        [proof.linkHash],
      );
      return holder;
    }
    // The lock makes a change of password wait, so that it ends this sign-in too.
    const [holder] = await manager.query<Holder[]>(
      `SELECT workspace_id AS "workspaceId", id AS "userId", NULL AS "operatorMark"
       FROM governance.passwords JOIN governance.users ON id = user_id
       WHERE user_id = $1 AND hash = $2 FOR SHARE OF passwords`,
      [proof.userId, proof.passwordHash],
    );
    if (holder) await this.attempts.forgive(manager, holder.userId);
    return holder;
  }
}
