import type { OidcSettings } from '@playbus/service';
import * as client from 'openid-client';

/** What the browser keeps while it is at the provider. */
export interface Challenge {
  state: string;
  nonce: string;
  verifier: string;
}

/** The authorization code flow, with PKCE. */
export class OpenId {
  private constructor(private readonly provider: client.Configuration) {}

  static async discover({ issuer, clientId, clientSecret }: OidcSettings): Promise<OpenId> {
    const url = new URL(issuer);
    // The settings allow plain HTTP on loopback only.
    const insecure = url.protocol === 'http:' ? [client.allowInsecureRequests] : [];
    const options = { execute: [client.enableNonRepudiationChecks, ...insecure], timeout: 10 };
    return new OpenId(await client.discovery(url, clientId, clientSecret, undefined, options));
  }

  async begin(redirectUri: string): Promise<{ url: string; challenge: Challenge }> {
    const [state, nonce] = [client.randomState(), client.randomNonce()];
    const verifier = client.randomPKCECodeVerifier();
    const { href } = client.buildAuthorizationUrl(this.provider, {
      redirect_uri: redirectUri,
      scope: 'openid email',
      code_challenge: await client.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
      state,
      nonce,
    });
    return { url: href, challenge: { state, nonce, verifier } };
  }

  /** The address, if the provider has verified one. Throws if its answer does not hold. */
  async finish(callback: URL, { state, nonce, verifier }: Challenge): Promise<string | undefined> {
    const tokens = await client.authorizationCodeGrant(this.provider, callback, {
      expectedState: state,
      expectedNonce: nonce,
      pkceCodeVerifier: verifier,
      idTokenExpected: true,
    });
    const claims = tokens.claims() as client.IDToken;
    const { email, email_verified: isVerified } = claims.email
      ? claims
      : await client.fetchUserInfo(this.provider, tokens.access_token, claims.sub);
    return isVerified === true && typeof email === 'string' ? email : undefined;
  }
}
