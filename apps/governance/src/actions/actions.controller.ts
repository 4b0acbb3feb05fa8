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
  stringifyJson,
  type Verdict,
  type Viewer,
} from '@playbus/contracts';
import { fillPage, readPage } from '@playbus/event-store';
import { Settings } from '@playbus/service';
import { DataSource } from 'typeorm';
import { ACTION_STREAM, CHANGED, JUDGED } from './action';
import { ActionRow } from './action.table';
import { Actions } from './actions';
import { toLoggedAction } from './logged-action';
import { reported } from './outcomes';
import { Sights } from './sight';
import { Verdicts } from './verdicts';

const MENTIONS = `EXISTS (
  SELECT FROM log.events AS logged
  WHERE logged.stream = '${ACTION_STREAM}' || entry.id AND logged.workspace_id = entry.workspace_id
    AND logged.type IN ('${JUDGED}', '${CHANGED}')
    AND strpos(lower(concat(logged.detail -> 'args', logged.detail #> '{verdict,reason}',
      logged.detail #> '{progress,error}', logged.detail #> '{progress,decision}')), lower(:q)) > 0
  OFFSET 0)`;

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
    const { workspaceId, runId, outcome, verb, definitionId, since, until, q } = request;
    const sight = await this.sights.of(request);
    const query = this.database
      .createQueryBuilder(ActionRow, 'entry')
      .where({ workspaceId })
      .andWhere(sight.where('entry', ':me IN (entry.user_id, entry.owner_id)'), {
        me: sight.userId,
      });
    for (const [name, value] of Object.entries({ runId, outcome, verb, definitionId })) {
      if (value) query.andWhere({ [name]: value });
    }
    if (since) query.andWhere('entry.created_at >= :since', { since });
    if (until) query.andWhere('entry.created_at < :until', { until });
    // Arguments are searched as JSON text, so the text is spelt as it is there.
    if (q) query.andWhere(MENTIONS, { q: stringifyJson(q).slice(1, -1) });
    const page = await readPage(query, request, (row) => row);
    return fillPage(page, this.settings.limits.outputBytes, async (rows) => {
      // One may have been pruned since its row was read.
      const actions = await Promise.all(rows.map(({ id }) => this.actions.find(workspaceId, id)));
      return actions.flatMap((action) => (action ? [toLoggedAction(action)] : []));
    });
  }
}
