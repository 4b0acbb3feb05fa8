import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import { invalidField, isJsonObject, type Principal, Refusal } from '@playbus/contracts';
import { OPEN_ROUTE } from '@playbus/service';
import { IdempotencyKeys } from '../idempotency/idempotency-keys';
import { checkAccess } from './access';
import { checkFromConsole, readCookie } from './cookies';
import { Refused, unlessRefused } from './errors';
import { FROM_COOKIE, Principals } from './principals';
import { ACCESS, type Access, type CalledRequest } from './route';

/** Lets a request in only with a key that may use the route in the workspace that it names. */
@Injectable()
export class KeyGuard implements CanActivate {
  constructor(
    private readonly principals: Principals,
    private readonly idempotencyKeys: IdempotencyKeys,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const access = Reflect.getMetadata(ACCESS, context.getHandler()) as Access | undefined;
    // A route that says nothing about access is closed.
    if (!access) return Reflect.getMetadata(OPEN_ROUTE, context.getClass()) === true;
    const request = context.switchToHttp().getRequest<CalledRequest>();
    const principal = await this.identify(request);
    unlessRefused(checkAccess(principal, access));
    const requestKey = request.headers['idempotency-key'];
    request.caller =
      typeof requestKey === 'string' && request.method !== 'GET'
        ? {
            ...principal,
            requestKey: unlessRefused(
              await this.idempotencyKeys.claim(principal, requestKey, request),
            ),
          }
        : principal;
    return true;
  }

  private async identify(request: CalledRequest): Promise<Principal> {
    const key = bearerKey(request);
    if (!key) {
      const message = 'Send an API key in the header "Authorization: Bearer <key>".';
      throw new Refused(new Refusal('unauthenticated', 'missing_key', message));
    }
    if (key.startsWith(FROM_COOKIE) && request.method !== 'GET') {
      unlessRefused(checkFromConsole(request));
    }
    const [first, ...others] = namedWorkspaces(request);
    const principal = unlessRefused(await this.principals.find(key, first));
    for (const other of others) {
      const { workspaceId } = unlessRefused(await this.principals.find(key, other));
      if (workspaceId !== principal.workspaceId) {
        const message = 'workspaceId and X-Workspace-Id name different workspaces.';
        throw new Refused(invalidField('workspaceId', 'ambiguous_workspace', message));
      }
    }
    return principal;
  }
}

/** What a request bears for `Principals` to find: its API key, or else the console's cookie. */
export function bearerKey(request: CalledRequest): string | undefined {
  const key = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
  if (key) return key;
  const token = readCookie(request, 'sign_in');
  return token && FROM_COOKIE + token;
}

function namedWorkspaces({ body, query, headers }: CalledRequest): Set<string> {
  const named = new Set<string>();
  const add = (name: unknown): void => {
    if (name === undefined || name === null) return;
    if (typeof name === 'string' && name && name.length <= 200) named.add(name);
    else
      throw new Refused(
        invalidField(
          'workspaceId',
          'invalid_field',
          "workspaceId must be a workspace's id or name.",
        ),
      );
  };
  for (const part of Array.isArray(body) ? [...(body as unknown[]), query] : [body, query]) {
    if (isJsonObject(part)) add(part.workspaceId);
  }
  add(headers['x-workspace-id'] || undefined);
  return named;
}
