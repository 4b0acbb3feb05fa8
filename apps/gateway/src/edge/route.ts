import {
  applyDecorators,
  createParamDecorator,
  type ExecutionContext,
  HttpCode,
  RequestMapping,
  RequestMethod,
  SetMetadata,
} from '@nestjs/common';
import { ApiBearerAuth, ApiOperation } from '@nestjs/swagger';
import type { Principal, Role, Scope } from '@playbus/contracts';
import type { FastifyRequest } from 'fastify';

export const ACCESS = 'playbus:access';

/** Who may call a route. */
export interface Access {
  /** Any one of these will do. */
  scopes: Scope[];
  /** The least role. */
  role: Role;
  operatorOnly?: boolean;
}

interface RouteOptions extends Partial<Access> {
  status?: number;
}

/** Declares a route that needs a key. By default a GET needs the read scope, the rest the write scope. */
export function Route(
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE',
  path: string,
  summary: string,
  { status = 200, ...needs }: RouteOptions = {},
): MethodDecorator {
  const scope = method === 'GET' ? 'hub-protocol.read' : 'hub-protocol.write';
  const access: Access = { scopes: [scope], role: 'member', ...needs };
  const who = access.operatorOnly ? "the operator's key" : `the role ${access.role} or above`;
  return applyDecorators(
    RequestMapping({ method: RequestMethod[method], path }),
    HttpCode(status),
    SetMetadata(ACCESS, access),
    ApiBearerAuth(),
    ApiOperation({
      summary,
      description: `Needs the scope ${access.scopes.join(' or ')}, and ${who}.`,
    }),
  );
}

export interface Caller extends Principal {
  /** The same UUID for each repeat of a write that has an `Idempotency-Key`. */
  requestKey?: string;
}

export type CalledRequest = FastifyRequest & { caller: Caller };

/** The parameter that gets the `Caller`. */
export const Who = createParamDecorator(
  (_: unknown, context: ExecutionContext): Caller =>
    context.switchToHttp().getRequest<CalledRequest>().caller,
);
