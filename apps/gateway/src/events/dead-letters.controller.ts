import { Controller, Param, Query } from '@nestjs/common';
import type { DeadLetter } from '@playbus/contracts';
import { DeadLetters } from '@playbus/event-store';
import { DataSource } from 'typeorm';
import { type Listing, listing, PageQuery } from '../edge/dto';
import { unlessRefused } from '../edge/errors';
import { type Caller, Route, Who } from '../edge/route';

@Controller('dead-letters')
export class DeadLettersController {
  private readonly letters: DeadLetters;

  constructor(database: DataSource) {
    this.letters = new DeadLetters(database);
  }

  @Route('GET', '', 'List the events that a service could not handle, and refused messages', {
    role: 'admin',
  })
  async list(
    @Who() { workspaceId }: Caller,
    @Query() { page }: PageQuery,
  ): Promise<Listing<'deadLetters', DeadLetter>> {
    return listing('deadLetters', unlessRefused(await this.letters.list({ workspaceId, ...page })));
  }

  @Route('POST', ':id/retry', 'Deliver a dead letter again', { scopes: ['admin'], role: 'admin' })
  async retry(
    @Who() { workspaceId }: Caller,
    @Param('id') id: string,
  ): Promise<{ status: 'queued' }> {
    unlessRefused(await this.letters.retry({ workspaceId, id }));
    return { status: 'queued' };
  }

  @Route('DELETE', ':id', 'Discard a dead letter', { scopes: ['admin'], role: 'admin' })
  async discard(
    @Who() { workspaceId }: Caller,
    @Param('id') id: string,
  ): Promise<{ status: 'discarded' }> {
    unlessRefused(await this.letters.discard({ workspaceId, id }));
    return { status: 'discarded' };
  }
}
