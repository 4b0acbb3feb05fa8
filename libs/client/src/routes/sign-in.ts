import type { PasswordStanding, SignInLink, SignInMethods } from '@playbus/contracts';
import { route, type Transport } from '../transport';

/** All but `link` and `revoke` are for a browser, which keeps the cookie. */
export class SignInRoutes {
  constructor(private readonly api: Transport) {}

  /** `user` is an id, a handle or an email address. */
  link(user: string): Promise<SignInLink> {
    return this.api.post(route`/users/${user}/sign-in-link`);
  }

  /** Ends the user's sign-ins and unused links, and removes their password. */
  revoke(user: string): Promise<{ handle: string }> {
    return this.api.request('DELETE', route`/users/${user}/sign-ins`);
  }

  methods(): Promise<SignInMethods> {
    return this.api.request('GET', '/sign-in');
  }

  byLink(token: string): Promise<{ workspaceId: string }> {
    return this.api.post('/sign-in/link', { token });
  }

  byPassword(given: {
    email: string;
    password: string;
    workspace?: string;
  }): Promise<{ workspaceId: string }> {
    return this.api.post('/sign-in/password', given);
  }

  signOut(): Promise<unknown> {
    return this.api.request('DELETE', '/sign-in');
  }

  password(): Promise<PasswordStanding> {
    return this.api.request('GET', '/me/password');
  }

  setPassword(change: { password: string; current?: string }): Promise<unknown> {
    return this.api.request('PUT', '/me/password', { body: change });
  }
}
