import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  analyseEntities,
  type Entity,
  type EntityLine,
  eventKeys,
  importEntities,
  type LineOutcome,
  type NewEvent,
  type Origin,
  Refusal,
} from '@playbus/contracts';
import { type Commit, EventLog, jsonBytes } from '@playbus/event-store';
import { streamOf, type Transition } from '@playbus/records';
import { Settings } from '@playbus/service';
import { DataSource } from 'typeorm';
import { endDependants } from '../entities/dependants';
import { RecordReader } from '../records/record-reader';
import { type DatedHead, decidePastChange } from './past-change';

/** A short line can change a large entity, and each version is logged whole. */
const COMMIT_BYTES = 1024 * 1024;
/** Bounds the entities that are in memory at once. */
const LINES_AT_A_TIME = 250;

@Controller()
export class ImportsController {
  constructor(
    private readonly log: EventLog,
    private readonly records: RecordReader,
    private readonly settings: Settings,
    private readonly database: DataSource,
  ) {}

  /** Until PostgreSQL gets round to it, a query for one new entity may read all of its kind. */
  @Answers(analyseEntities)
  async analyse(): Promise<null> {
    await this.database.query('ANALYZE (SKIP_LOCKED) entities.entities, entities.magnitudes');
    return null;
  }

  @Answers(importEntities)
  async import({ lines, ...origin }: Origin & { lines: EntityLine[] }): Promise<LineOutcome[]> {
    const outcomes: LineOutcome[] = [];
    while (outcomes.length < lines.length) {
      const next = lines.slice(outcomes.length, outcomes.length + LINES_AT_A_TIME);
      outcomes.push(...(await this.log.executeTogether(() => this.decide(origin, next))));
    }
    return outcomes;
  }

  /** Takes as many of the first lines as make one commit. */
  private async decide(
    origin: Origin,
    lines: EntityLine[],
  ): Promise<{ commits: Commit[]; result: LineOutcome[] }> {
    const { workspaceId } = origin;
    const heads = await this.heads(workspaceId, lines);
    // After the heads: a line that another import logs in between is seen here, or conflicts.
    const known = await Promise.all(lines.map((line) => this.isLogged(workspaceId, line)));
    const commits: Commit[] = [];
    const result: LineOutcome[] = [];
    let bytes = 0;
    for (const [index, line] of lines.entries()) {
      const { key: actionKey, time, entity } = line;
      if (known[index]) {
        result.push('duplicate');
        continue;
      }
      if (bytes > COMMIT_BYTES) break;
      const head = heads.get(entity.id) as DatedHead;
      const events = await this.change(head, line, origin);
      if (events instanceof Refusal) {
        result.push({ code: events.code, message: events.message });
        continue;
      }
      const [change] = events as NewEvent<Transition<Entity>>[];
      if (change) {
        heads.set(entity.id, { version: change.version, state: change.detail?.after, time });
        bytes += jsonBytes(change.data);
      }
      commits.push({ ...origin, time, actionKey, events: change ? events : [unchanged(line)] });
      result.push('imported');
      // What a deletion takes along is read from the tables, which the next one must find up to date.
      if (events.length > 1) break;
    }
    return { commits, result };
  }

  private async change(
    head: DatedHead,
    line: EntityLine,
    origin: Origin,
  ): Promise<NewEvent[] | Refusal> {
    const events = decidePastChange(head, line, origin, this.settings.limits);
    if (events instanceof Refusal || !line.entity.deleted || !head.state) return events;
    const ended = await endDependants(this.records, origin.workspaceId, line.entity.id);
    if (ended instanceof Refusal) return ended;
    const isNewer = ({ detail }: NewEvent): boolean =>
      (detail as Required<Transition<Entity>>).before.updatedAt > line.time;
    if (!ended.some(isNewer)) return [...events, ...ended];
    const message = `The entity "${line.entity.id}" has a relation or a role that is newer than this deletion.`;
    return new Refusal('conflict', 'older_than_entity', message);
  }

  private async heads(workspaceId: string, lines: EntityLine[]): Promise<Map<string, DatedHead>> {
    const ids = [...new Set(lines.map(({ entity }) => entity.id))];
    const heads = ids.map(async (id): Promise<[string, DatedHead]> => {
      const last = await this.log.last<Transition<Entity>>(workspaceId, streamOf('entity', id));
      const state = last?.detail.after;
      return [id, { version: last?.version ?? 0, state, time: state?.updatedAt ?? last?.time }];
    });
    return new Map(await Promise.all(heads));
  }

  /** By an earlier import or, for a line that was exported from here, as the event that it came from. */
  private async isLogged(
    workspaceId: string,
    { key, eventId, time }: EntityLine,
  ): Promise<boolean> {
    const [, source] = eventId ? eventKeys(eventId) : [];
    const [earlier, original] = await Promise.all([
      this.log.madeBy(workspaceId, key),
      source && this.log.find(workspaceId, source),
    ]);
    return earlier !== undefined || original?.time === time;
  }
}

/** Remembers a line that changed nothing, which would otherwise undo a later change next time. */
function unchanged({ key }: EntityLine): NewEvent {
  return { stream: `import-line:${key}`, version: 1, type: 'playbus.import.unchanged' };
}
