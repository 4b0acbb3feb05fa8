import { Body, Controller, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  createWorkspace,
  listWorkspaces,
  type Me,
  readMembership,
  SCOPES,
  type Workspace,
} from '@playbus/contracts';
import { type Listing, listing, PageQuery } from '../edge/dto';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { Inlets } from '../inlet/inlets';
import { NewWorkspaceDto } from './access.dto';

@Controller()
@ApiTags('Access')
export class WorkspacesController {
  constructor(
    private readonly services: Services,
    private readonly inlets: Inlets,
  ) {}

  @Route('GET', 'me', 'Say whose key this is, and what it may do', { scopes: [...SCOPES] })
  async me(@Who() { workspaceId, actor, keyId, scopes, operator }: Caller): Promise<Me> {
    const membership = await this.services.ask(readMembership, { workspaceId, id: actor.userId });
    return { keyId, kind: actor.kind, scopes, operator, ...membership };
  }

  @Route('GET', 'workspaces', 'List the workspaces that this key can reach')
  async list(
    @Who() { workspaceId, operator }: Caller,
    @Query() { page }: PageQuery,
  ): Promise<Listing<'workspaces', Workspace>> {
    const request = { workspaceId, all: operator, ...page };
    return listing('workspaces', await this.services.ask(listWorkspaces, request));
  }

  @Route('POST', 'workspaces', 'Create a workspace', { scopes: ['admin'], operatorOnly: true })
  async create(@Who() caller: Caller, @Body() { name }: NewWorkspaceDto): Promise<Workspace> {
    const workspace = await this.services.perform(caller, createWorkspace, { name });
    await this.inlets.open(workspace.id);
    return workspace;
  }
}
