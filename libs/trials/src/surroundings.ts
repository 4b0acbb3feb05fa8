import type {
  Entity,
  EntityQuery,
  Intent,
  JsonObject,
  Limits,
  MessageTemplate,
  NewPolicyRule,
  Refusal,
  User,
  VerbInfo,
} from '@playbus/contracts';

/** A workspace's records, which a dry run only reads. */
export interface LiveRecords {
  find(id: string): Promise<Entity | undefined>;
  query(query: EntityQuery): Promise<Entity[] | Refusal>;
  excluded(kinds: string[], recipients: string[]): Promise<NonNullable<Intent['excluded']>>;
}

/** What a dry run takes from the workspace. */
export interface Surroundings {
  limits: Limits;
  now: number;
  /** Starts the run, owns it and answers its questions. */
  user: Pick<User, 'id' | 'handle' | 'email' | 'timezone' | 'role'>;
  agentId?: string;
  rules: NewPolicyRule[];
  records?: LiveRecords;
  constants(names: string[]): Promise<JsonObject>;
  templates(names: string[]): Promise<Record<string, MessageTemplate>>;
  /** A capability's. */
  verb(name: string): Promise<VerbInfo | undefined>;
}

/** An empty workspace with the default policy. */
export function offline(limits: Limits, now: number): Surroundings {
  return {
    limits,
    now,
    user: {
      id: 'tester',
      handle: 'tester',
      email: 'tester@example.com',
      timezone: 'UTC',
      role: 'admin',
    },
    rules: [],
    constants: () => Promise.resolve({}),
    templates: () => Promise.resolve({}),
    // Without the workspace, nothing says that it merely reads, or what it takes.
    verb: (name) =>
      Promise.resolve({
        ...{ name, action: name, description: '', capability: '', source: 'mcp', enabled: true },
        risk: 'send',
        parameters: { type: 'object' },
      }),
  };
}
