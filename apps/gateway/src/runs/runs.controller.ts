import { Body, Controller, Param, Query } from '@nestjs/common';
import {
  cancelRun,
  listRuns,
  readRun,
  retryFailedRuns,
  retryRun,
  type RetriedRuns,
  type Run,
  type RunSummary,
} from '@playbus/contracts';
import { type Listing, listing, toInstant } from '../edge/dto';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { RetryRunsDto, RunQuery } from './run.dto';
import { seenBy } from './visibility';

@Controller('runs')
export class RunsController {
  constructor(private readonly services: Services) {}

  @Route('GET', '', 'List runs, newest first')
  async list(
    @Who() caller: Caller,
    @Query() { filter, page }: RunQuery,
  ): Promise<Listing<'runs', RunSummary>> {
    return listing(
      'runs',
      await this.services.ask(listRuns, { ...seenBy(caller), ...filter, ...page }),
    );
  }

  @Route('GET', ':id', 'Read a run and its steps')
  read(@Who() caller: Caller, @Param('id') id: string): Promise<Run> {
    return this.services.ask(readRun, { ...seenBy(caller), id, readerId: caller.actor.userId });
  }

  @Route('POST', ':id/cancel', 'Cancel a run and the runs that it awaits')
  cancel(@Who() caller: Caller, @Param('id') id: string): Promise<Run> {
    return this.services.perform(caller, cancelRun, { id });
  }

  @Route('POST', ':id/retry', 'Continue a failed run at its failed step, on the current version')
  retry(@Who() caller: Caller, @Param('id') id: string): Promise<Run> {
    return this.services.perform(caller, retryRun, { id });
  }

  @Route('POST', 'retry', 'Retry the failed runs that match a filter', { role: 'developer' })
  retryMany(
    @Who() caller: Caller,
    @Body() { automationId, playbookId, since }: RetryRunsDto,
  ): Promise<RetriedRuns> {
    return this.services.perform(caller, retryFailedRuns, {
      automationId,
      playbookId,
      since: toInstant(since),
      visibleTo: seenBy(caller).visibleTo,
    });
  }
}
