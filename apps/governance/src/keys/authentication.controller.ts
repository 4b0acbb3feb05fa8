import { hash } from 'node:crypto';
import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import { authenticate, type Principal, Refusal, SCOPES } from '@playbus/contracts';
import { DEFAULT_WORKSPACE_ID } from '@playbus/event-store';
import { checkEnabled } from '@playbus/policy';
import { Settings } from '@playbus/service';
import { Users } from '../users/users';
import { operatorId, Workspaces } from '../workspaces/workspaces';
import { KeyHashes } from './key-hashes';

const UNKNOWN_KEY = new Refusal('unauthenticated', 'invalid_key', 'This API key is not known.');
const REVOKED_KEY = new Refusal('unauthenticated', 'revoked_key', 'This API key was revoked.');
// The same whether or not the other workspace exists, so that a key learns nothing about it.
const OTHER_WORKSPACE = new Refusal(
  'forbidden',
  'wrong_workspace',
  'This key works only in its own workspace.',
);

@Controller()
export class AuthenticationController {
  private readonly operatorHash?: string;

  constructor(
    { adminKey }: Settings,
    private readonly hashes: KeyHashes,
    private readonly users: Users,
    private readonly workspaces: Workspaces,
  ) {
    this.operatorHash = adminKey && hash('sha256', adminKey, 'hex');
  }

  @Answers(authenticate)
  authenticate(request: { keyHash: string; workspace?: string }): Promise<Principal | Refusal> {
    const { keyHash, workspace } = request;
    return this.operatorHash && keyHash === this.operatorHash
      ? this.operator(workspace)
      : this.keyHolder(keyHash, workspace);
  }

  private async operator(named?: string): Promise<Principal | Refusal> {
    // Without a look at the tables, so that the operator can still have them rebuilt.
    const workspace = named ? await this.workspaces.find(named) : { id: DEFAULT_WORKSPACE_ID };
    if (!workspace) {
      return new Refusal('not_found', 'workspace_not_found', `There is no workspace "${named}".`);
    }
    return {
      keyId: 'operator',
      workspaceId: workspace.id,
      actor: { kind: 'person', userId: operatorId(workspace.id) },
      role: 'admin',
      scopes: [...SCOPES],
      operator: true,
    };
  }

  private async keyHolder(keyHash: string, named?: string): Promise<Principal | Refusal> {
    const key = await this.hashes.findKey(keyHash);
    const user = key && (await this.users.find(key.workspaceId, key.userId));
    if (!key || !user) return UNKNOWN_KEY;
    const { id, workspaceId, kind, userId, scopes, revokedAt } = key;
    if (revokedAt) return REVOKED_KEY;
    const disabled = checkEnabled(user, 'unauthenticated');
    if (disabled) return disabled;
    if (named && (await this.workspaces.find(named))?.id !== workspaceId) return OTHER_WORKSPACE;
    const actor = { kind, userId, agentId: kind === 'agent' ? id : undefined };
    return { keyId: id, workspaceId, actor, role: user.role, scopes, operator: false };
  }
}
