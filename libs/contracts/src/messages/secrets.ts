import {
  defineRequest,
  defineVerb,
  type InWorkspace,
  type Page,
  type PageRequest,
} from '../request';

/** How a secret reads everywhere but in the request that sends it. */
export const MASK = '••••••';

export const SECRET_NAME = /^\w[\w-]{0,63}$/;

/** All that is ever shown of a secret. */
export interface Secret {
  id: string;
  name: string;
  /** Where it may be sent: `host`, `host:port` or `*.domain`. */
  hosts: string[];
  createdAt: string;
  updatedAt: string;
}

export interface SealedSecret extends Pick<Secret, 'name' | 'hosts'> {
  /** Sealed for `secretPurpose(name)`. It must be kept out of the log and the action log. */
  sealed: string;
}

export function secretPurpose(name: string): string {
  return `secret:${name}`;
}

export const setSecret = defineVerb<SealedSecret, Secret>('definitions', 'secret.set', 'access');

export const removeSecret = defineVerb<{ name: string }, Secret>(
  'definitions',
  'secret.remove',
  'access',
);

export const listSecrets = defineRequest<PageRequest, Page<Secret>>('definitions', 'secret.list');

/** Leaves out the names that the workspace does not have. */
export const readSecrets = defineRequest<InWorkspace & { names: string[] }, SealedSecret[]>(
  'definitions',
  'secret.read',
);

export type SecretEscape = 'json' | 'url' | 'html';

/** A `MASK` in a request that stands for a secret. Any other `MASK` there is only text. */
export interface SecretUse {
  name: string;
  /** For a secure variable: where the vault keeps its value for the run. */
  slot?: string;
  /** `url`, `body` or `headers.<name>`. */
  part: string;
  /** Where the mask starts in that part. */
  at: number;
  /** Applied in this order. */
  escapes: SecretEscape[];
}
