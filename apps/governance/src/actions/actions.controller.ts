import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type ActionFilter,
  authorize,
  type Intent,
  listActions,
  type LoggedAction,
  notFound,
  type OutcomeReport,
  type Page,
  type PageRequest,
  readAction,
  Refusal,
  reportOutcome,
  type Verdict,
  type Viewer,
} from '@playbus/contracts';
import { fillPage, readPage } from '@playbus/event-store';
import { Settings } from '@playbus/service';
import { DataSource } from 'typeorm';
import { type ActionKey, filterActions, searchActions } from './action-search';
import { ActionRow } from './action.table';
import { Actions } from './actions';
import { toLoggedAction } from './logged-action';
import { reported } from './outcomes';
import { Sights } from './sight';
import { Verdicts } from './verdicts';

@Controller()
export class ActionsController {
  constructor(
    private readonly database: DataSource,
    private readonly actions: Actions,
    private readonly verdicts: Verdicts,
    private readonly sights: Sights,
    private readonly settings: Settings,
  ) {}

  @Answers(authorize)
  authorize(intents: Intent[]): Promise<Verdict[]> {
    return Promise.all(intents.map((intent) => this.verdicts.on(intent)));
  }

  @Answers(reportOutcome)
  async report(report: OutcomeReport): Promise<null> {
    const action = await this.actions.find(report.workspaceId, report.key);
    if (action) await this.actions.change(action, (now, time) => reported(now, report, time));
    return null;
  }

  @Answers(readAction)
  async read(request: Viewer & { id: string }): Promise<LoggedAction | Refusal> {
    const action = await this.actions.find(request.workspaceId, request.id);
    const seen = action && (await this.sights.of(request)).sees(action);
    return seen ? toLoggedAction(action) : notFound('action', request.id);
  }

  @Answers(listActions)
  async list(request: PageRequest & Viewer & ActionFilter): Promise<Page<LoggedAction> | Refusal> {
    const { workspaceId } = request;
    return fillPage(await this.find(request), this.settings.limits.outputBytes, async (rows) => {
      // One may have been pruned since its row was read.
      const actions = await Promise.all(rows.map(({ id }) => this.actions.find(workspaceId, id)));
      return actions.flatMap((action) => (action ? [toLoggedAction(action)] : []));
    });
  }

  private async find(
    request: PageRequest & Viewer & ActionFilter,
  ): Promise<Page<ActionKey> | Refusal> {
    const { workspaceId, runId, outcome, verb, definitionId, since, until, q } = request;
    const sight = await this.sights.of(request);
    const all = this.database.createQueryBuilder(ActionRow, 'entry').where({ workspaceId });
    if (since) all.andWhere('entry.created_at >= :since', { since });
    if (until) all.andWhere('entry.created_at < :until', { until });
    const matching = all
      .clone()
      .andWhere(sight.where('entry', ':me IN (entry.user_id, entry.owner_id)'), {
        me: sight.userId,
      });
    for (const [name, value] of Object.entries({ runId, outcome, verb, definitionId })) {
      if (value) matching.andWhere(`entry.${name} = :${name}`, { [name]: value });
    }
    if (q) return searchActions(matching, q, request);
    const lacksIndex = !runId && (verb || definitionId || sight.role === 'member');
    return lacksIndex
      ? filterActions(all, matching, request)
      : readPage(matching, request, (row) => row);
  }
}
