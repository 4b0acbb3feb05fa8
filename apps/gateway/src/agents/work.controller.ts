import { Body, Controller, Param, Query } from '@nestjs/common';
import {
  type AgentWork,
  completeSession,
  invalidField,
  listWork,
  readWork,
  type ReportedWork,
  reportWork,
  takeWork,
  textOf,
} from '@playbus/contracts';
import { derivedId } from '@playbus/event-store';
import { type Listing, listing } from '../edge/dto';
import { Refused } from '../edge/errors';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { seenBy } from '../runs/visibility';
import { ReportWorkDto, TakeWorkDto, WorkQuery } from './work.dto';

/** A model may have to grade first. */
const GRADING = { timeoutMs: 30_000 };
const MAX_SUMMARY = 20_000;

@Controller('agent-work')
export class AgentWorkController {
  constructor(private readonly services: Services) {}

  @Route('GET', '', 'List the agent steps and goals that wait for an outside agent or a person')
  async list(
    @Who() caller: Caller,
    @Query() query: WorkQuery,
  ): Promise<Listing<'work', AgentWork>> {
    const { status, runId, sessionId, page } = query;
    const request = { ...seenBy(caller), status, runId, sessionId, ...page };
    return listing('work', await this.services.ask(listWork, request));
  }

  @Route('GET', ':id', 'Read waiting agent work')
  read(@Who() caller: Caller, @Param('id') id: string): Promise<AgentWork> {
    return this.services.ask(readWork, { ...seenBy(caller), id });
  }

  @Route('POST', ':id/take', 'Take agent work, on a lease that expires')
  take(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Body() body: TakeWorkDto,
  ): Promise<AgentWork> {
    const wish = { id, leaseSeconds: body.leaseSeconds ?? undefined };
    return this.services.perform(caller, takeWork, { ...wish, ...seenBy(caller) });
  }

  @Route('POST', ':id/report', 'Report progress on agent work, its result or its failure')
  async report(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Body() body: ReportWorkDto,
  ): Promise<ReportedWork> {
    const given = (['progress', 'result', 'failure'] as const).filter(
      (name) => (body[name] ?? null) !== null,
    );
    const [name] = given;
    if (!name || given.length > 1) {
      const message = 'Give exactly one of progress, result and failure.';
      throw new Refused(invalidField(given[1] ?? 'result', 'invalid_report', message));
    }
    const report = { id, [name]: body[name], ...seenBy(caller) };
    const work = await this.services.perform(caller, reportWork, report);
    return name === 'result' && work.kind === 'goal' ? this.close(caller, work, body) : work;
  }

  /** By the session's own verb, so that its criteria and any policy rule about it hold. */
  private async close(
    caller: Caller,
    work: ReportedWork,
    { result, reason }: ReportWorkDto,
  ): Promise<ReportedWork> {
    const summary = textOf(result);
    if (summary.length > MAX_SUMMARY) {
      const message = `A goal's result is its summary, of up to ${MAX_SUMMARY} characters.`;
      throw new Refused(invalidField('result', 'invalid_field', message));
    }
    const requestKey = caller.requestKey && derivedId('close', caller.requestKey);
    const wish = { id: work.sessionId as string, summary, reason: reason ?? undefined };
    const args = { ...wish, visibleTo: seenBy(caller).visibleTo };
    await this.services.perform({ ...caller, requestKey }, completeSession, args, wish, GRADING);
    return { ...work, status: 'completed', leaseUntil: null };
  }
}
