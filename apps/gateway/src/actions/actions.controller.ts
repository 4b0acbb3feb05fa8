import { Readable } from 'node:stream';
import { Controller, Param, Query, StreamableFile } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  ACTION_OUTCOMES,
  type ActionFilter,
  type ActionOutcome,
  listActions,
  type LoggedAction,
  type Page,
  readAction,
  stringifyJson,
} from '@playbus/contracts';
import {
  ChoiceField,
  type Listing,
  listing,
  PageQuery,
  TextField,
  TimeField,
  toInstant,
  UuidField,
} from '../edge/dto';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { undo } from './undo';

const EXPORT_PAGE = 200;

class ActionQuery extends PageQuery {
  @UuidField({ optional: true })
  runId?: string;

  @UuidField({ optional: true, description: 'The id of a playbook or an automation.' })
  playbookId?: string;

  @ChoiceField(ACTION_OUTCOMES, { optional: true })
  outcome?: ActionOutcome;

  @TextField({ optional: true })
  verb?: string;

  @TimeField({ optional: true })
  since?: string;

  @TimeField({ optional: true })
  until?: string;

  @TextField({
    optional: true,
    description:
      'Text in the arguments or the reason. With `searchedBackTo` in the answer, only a stretch of the log was searched and counted: go on until `nextCursor` is null.',
  })
  q?: string;

  get filter(): ActionFilter {
    const { runId, playbookId: definitionId, outcome, verb, since, until, q } = this;
    return {
      runId,
      definitionId,
      outcome,
      verb,
      since: toInstant(since),
      until: toInstant(until),
      q,
    };
  }
}

@Controller('actions')
@ApiTags('Actions')
export class ActionsController {
  constructor(private readonly services: Services) {}

  @Route('GET', '', 'List the action log, newest first. A member sees only their own actions')
  async list(
    @Who() { workspaceId, actor }: Caller,
    @Query() { filter, page }: ActionQuery,
  ): Promise<Listing<'actions', LoggedAction>> {
    const request = { workspaceId, actor, ...filter, ...page };
    return listing('actions', await this.services.ask(listActions, request));
  }

  @Route('GET', 'export', 'Stream every match in the action log as JSON Lines, newest first')
  async export(
    @Who() { workspaceId, actor }: Caller,
    @Query() { filter, cursor: start, limit }: ActionQuery,
  ): Promise<StreamableFile> {
    const request = { workspaceId, actor, ...filter, countUpTo: 0 };
    let left = Number(limit ?? Infinity);
    const read = (cursor?: string): Promise<Page<LoggedAction>> =>
      this.services.ask(listActions, { ...request, limit: Math.min(left, EXPORT_PAGE), cursor });
    // Read before the answer begins, so that a refusal still gets its status.
    let page = await read(start);
    async function* lines(): AsyncGenerator<string> {
      for (;;) {
        yield page.items.map((action) => `${stringifyJson(action)}\n`).join('');
        left -= page.items.length;
        if (!page.nextCursor || left <= 0) return;
        page = await read(page.nextCursor);
      }
    }
    const stream = Readable.from(lines(), { objectMode: false });
    return new StreamableFile(stream, { type: 'application/x-ndjson' });
  }

  @Route('GET', ':id', 'Read an entry of the action log')
  read(@Who() { workspaceId, actor }: Caller, @Param('id') id: string): Promise<LoggedAction> {
    return this.services.ask(readAction, { workspaceId, actor, id });
  }

  @Route('POST', ':id/undo', 'Undo an action within its undo window, or stop a held send')
  async undo(
    @Who() caller: Caller,
    @Param('id') id: string,
  ): Promise<LoggedAction & { conflicts: string[] }> {
    const action = await undo(this.services, caller, id);
    return { ...action, conflicts: action.undone?.conflicts ?? [] };
  }
}
