import { defineVerb } from '../request';

/** A service's right to publish to its workspace's inlet on NATS. */
export interface Publisher {
  id: string;
  workspaceId: string;
  name: string | null;
  /** Its user on NATS. */
  user: string;
  createdAt: string;
  revokedAt: string | null;
}

/** A publisher as the NATS server knows it. The hash is bcrypt's. */
export interface PublisherLogin extends Pick<Publisher, 'workspaceId' | 'user'> {
  passwordHash: string;
}

/** What an operator who runs NATS has to do there before a change takes effect. */
export interface ManualStep {
  instructions: string;
  natsConfig?: string;
}

export interface IssuedPublisher extends Publisher {
  url: string;
  /** Shown once. */
  password: string;
  /** An event's type follows it. */
  subjectPrefix: string;
  manualStep?: ManualStep;
}

export const createPublisher = defineVerb<{ name?: string; passwordHash: string }, Publisher>(
  'gateway',
  'publisher.create',
  'access',
);

export const revokePublisher = defineVerb<{ id: string }, Publisher>(
  'gateway',
  'publisher.revoke',
  'access',
);

export const INLETS_PREFIX = 'playbus.in.';

/** The NATS account of Playbus's own services, which exports the inlets. */
export const NATS_ACCOUNT = 'PLAYBUS';

export function inletPrefix(workspaceId: string): string {
  return `${INLETS_PREFIX}${workspaceId}.`;
}

/**
 * A publisher's entry in the `accounts` of NATS's configuration. Permissions alone would not do:
 * NATS does not check a message's reply subject, and would write its acknowledgement there. In an
 * account of its own, neither that subject nor a subscription can name anything of anyone else's.
 */
export function publisherAccount({ workspaceId, user, passwordHash }: PublisherLogin): string {
  const inlet = `${inletPrefix(workspaceId)}>`;
  return `"${user}": {
  users: [{
    user: "${user}"
    password: "${passwordHash}"
    permissions: { publish: "${inlet}", subscribe: "_INBOX.>" }
  }]
  imports: [{ service: { account: "${NATS_ACCOUNT}", subject: "${inlet}" } }]
}
`;
}
