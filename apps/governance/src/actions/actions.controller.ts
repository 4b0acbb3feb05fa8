import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type ActionFilter,
  authorize,
  type Intent,
  listActions,
  type LoggedAction,
  type LoggedEvent,
  type Page,
  type PageRequest,
  Refusal,
  type Verdict,
} from '@playbus/contracts';
import { EventLog, readPage } from '@playbus/event-store';
import { judge, toVerdict } from '@playbus/policy';
import { DataSource } from 'typeorm';
import { CurrentRights } from '../users/current-rights';
import {
  actionJudged,
  ActionRow,
  type Judgement,
  judgementKey,
  toLoggedAction,
} from './action.row';

@Controller()
export class ActionsController {
  constructor(
    private readonly log: EventLog,
    private readonly database: DataSource,
    private readonly rights: CurrentRights,
  ) {}

  @Answers(authorize)
  authorize(intents: Intent[]): Promise<Verdict[]> {
    return Promise.all(intents.map((intent) => this.verdictOn(intent)));
  }

  @Answers(listActions)
  async list(request: PageRequest & ActionFilter): Promise<Page<LoggedAction> | Refusal> {
    const { workspaceId, runId, outcome, userId } = request;
    const query = this.database.createQueryBuilder(ActionRow, 'entry').where({ workspaceId });
    if (runId) query.andWhere({ runId });
    if (outcome) query.andWhere({ outcome });
    if (userId) query.andWhere({ userId });
    const page = await readPage(query, request, async (row) =>
      toLoggedAction(row, await this.judgement(workspaceId, row.id)),
    );
    return page instanceof Refusal ? page : { ...page, items: await Promise.all(page.items) };
  }

  /** Appends without looking first: a repeat is rare, and shows itself by its conflict. */
  private async verdictOn(intent: Intent): Promise<Verdict> {
    const { workspaceId, actor, cause, key } = intent;
    const verdict = toVerdict(judge(intent, await this.rights.of(intent)));
    const events = [actionJudged(intent, verdict)];
    const appended = await this.log.append({ workspaceId, actor, cause, events });
    if (appended === 'committed') return verdict;
    return (await this.judgement(workspaceId, key)).detail.verdict;
  }

  private async judgement(workspaceId: string, key: string): Promise<LoggedEvent<Judgement>> {
    const event = await this.log.find<Judgement>(workspaceId, judgementKey(key));
    if (!event) throw new Error(`The log has no verdict on the action ${key}.`);
    return event;
  }
}
