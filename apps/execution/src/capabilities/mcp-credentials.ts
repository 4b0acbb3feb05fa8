import { createHash, randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { isJsonObject, type McpServer, stringifyJson } from '@playbus/contracts';
import { CallFailed, type Discretion, HttpClient } from '@playbus/outbound';
import { LRUCache } from 'lru-cache';
import { SecretCalls } from '../secrets/secret-calls';

type OAuth = Extract<McpServer['auth'], { type: 'oauth2' }>;

export interface Credentials {
  token?: string;
  discretion: Discretion;
  /** Present if the token was kept from an earlier call, and so may have been revoked. */
  forget?(): void;
}

const TOKEN_TIMEOUT_MS = 10_000;
/** A token is let go this long before it expires, so that it lasts a whole call. */
const MARGIN_S = 40;
const ASSUMED_LIFE_S = 300;
const OPENLY: Discretion = { admit: () => undefined, mask: (text) => text };

/** Gets the bearer token for an MCP server. Access tokens are kept in memory only. */
@Injectable()
export class McpCredentials {
  private readonly tokens = new LRUCache<string, string>({ max: 1000 });

  constructor(
    private readonly secrets: SecretCalls,
    private readonly http: HttpClient,
  ) {}

  async for(workspaceId: string, { url, auth }: McpServer): Promise<Credentials> {
    if (!auth) return { discretion: OPENLY };
    const { value, guard } = await this.secrets.lend(workspaceId, auth.secret);
    if (auth.type === 'bearer')
      return { token: value.trim().replace(/^Bearer +/i, ''), discretion: guard() };
    // An access token goes only where the secret that bought it may.
    guard().admit(new URL(url));
    guard().admit(new URL(auth.tokenUrl));
    const key = createHash('sha256')
      .update(stringifyJson([workspaceId, auth, value]))
      .digest('hex');
    const kept = this.tokens.get(key);
    if (kept)
      return { token: kept, discretion: guard(kept), forget: () => this.tokens.delete(key) };
    const { token, lifeS } = await this.requestToken(auth, value, guard());
    if (lifeS > MARGIN_S) this.tokens.set(key, token, { ttl: (lifeS - MARGIN_S) * 1000 });
    return { token, discretion: guard(token) };
  }

  /** The client credentials grant, with the Basic authentication that RFC 6749 has every server take. */
  private async requestToken(
    { clientId, tokenUrl: url, scope }: OAuth,
    secret: string,
    discretion: Discretion,
  ): Promise<{ token: string; lifeS: number }> {
    const login = `${encodeURIComponent(clientId)}:${encodeURIComponent(secret)}`;
    const headers = {
      authorization: `Basic ${Buffer.from(login).toString('base64')}`,
      'content-type': 'application/x-www-form-urlencoded',
      accept: 'application/json',
    };
    const form = new URLSearchParams({ grant_type: 'client_credentials', ...(scope && { scope }) });
    const request = { method: 'POST', url, headers, body: form.toString() } as const;
    const { body } = await this.http.call(request, randomUUID(), TOKEN_TIMEOUT_MS, discretion);
    const { access_token: token, expires_in: life } = isJsonObject(body) ? body : {};
    if (typeof token === 'string' && token)
      return { token, lifeS: Math.floor(Number(life)) || ASSUMED_LIFE_S };
    throw new CallFailed('oauth_failed', `${new URL(url).host} gave no access_token.`);
  }
}
