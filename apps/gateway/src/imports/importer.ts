import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import {
  analyseEntities,
  type EntityLine,
  eventKeys,
  importEntities,
  type ImportReport,
  type LineOutcome,
  type Origin,
  outsideEventKey,
  Refusal,
  WEBHOOK_RECEIVED,
} from '@playbus/contracts';
import { EventLog } from '@playbus/event-store';
import { Settings } from '@playbus/service';
import { DataSource } from 'typeorm';
import { readLine } from './read-line';
import { splitLines } from './split-lines';
import { type NumberedLine, type StagedLine, Staging } from './staging';

const LISTED_PROBLEMS = 1000;
/** Each holds one of the gateway's database connections. */
const AT_ONCE = 3;
/** Fewer entities than this change no query's plan. */
const MANY_ENTITIES = 1000;

interface Watcher {
  /** The file has arrived. From here on `report` changes as lines are logged. */
  received(report: ImportReport): void;
  /** Stops the import between two batches. */
  signal: AbortSignal;
}

function note(report: ImportReport, line: number, outcome: LineOutcome): void {
  if (outcome === 'imported') report.imported++;
  else if (outcome === 'duplicate') report.duplicates++;
  else if (report.rejected++ < LISTED_PROBLEMS)
    report.problems.push({ severity: 'error', code: outcome.code, message: outcome.message, line });
}

/** Takes in a whole file, and then logs its lines from the oldest on. */
@Injectable()
export class Importer {
  private running = 0;

  constructor(
    private readonly database: DataSource,
    private readonly log: EventLog,
    private readonly bus: Bus,
    private readonly settings: Settings,
  ) {}

  async run(
    { workspaceId, actor }: Origin,
    file: AsyncIterable<Buffer>,
    { received, signal }: Watcher,
  ): Promise<ImportReport | Refusal> {
    if (this.running >= AT_ONCE) {
      const message = `${AT_ONCE} imports are under way. Try again when one has ended.`;
      return new Refusal('transient', 'too_many_imports', message);
    }
    const origin: Origin = { workspaceId, actor: { ...actor, imported: true } };
    const report: ImportReport = {
      lines: 0,
      imported: 0,
      duplicates: 0,
      rejected: 0,
      problems: [],
    };
    const now = new Date().toISOString();
    const staging = new Staging(this.database.createQueryRunner());
    let entities = 0;
    this.running++;
    try {
      await staging.open();
      await overlapping(this.read(file, report), (lines) => staging.add(lines));
      received(report);
      await overlapping(staging.batches(), async (lines) => {
        signal.throwIfAborted();
        entities += lines.filter(({ line }) => 'entity' in line).length;
        await Promise.all([
          this.logEvents(origin, lines, report),
          this.logEntities(origin, lines, report, now),
        ]);
      });
    } finally {
      this.running--;
      await staging.close();
    }
    // The import has succeeded, whatever comes of this.
    if (entities >= MANY_ENTITIES) await this.bus.ask(analyseEntities, null).catch(() => null);
    report.problems.sort((left, right) => (left.line ?? 0) - (right.line ?? 0));
    return report;
  }

  private async *read(
    file: AsyncIterable<Buffer>,
    report: ImportReport,
  ): AsyncGenerator<NumberedLine[]> {
    const { limits } = this.settings;
    for await (const rawLines of splitLines(file, limits.eventBytes)) {
      const now = Date.now();
      const lines: NumberedLine[] = [];
      for (const { number, bytes } of rawLines) {
        const line = readLine(bytes, limits, now);
        if (!line) continue;
        report.lines++;
        if (line instanceof Refusal) note(report, number, line);
        else lines.push({ number, line });
      }
      if (lines.length > 0) yield lines;
    }
  }

  private async logEvents(
    origin: Origin,
    lines: StagedLine[],
    report: ImportReport,
  ): Promise<void> {
    const appends = lines.map(async ({ number, key, line }) => {
      if ('entity' in line) return;
      const { id = key, time, type, subjectId, data } = line;
      // A webhook's event has a stream of its own, which an export from here names in its id.
      const [, original] = type === WEBHOOK_RECEIVED ? eventKeys(id) : [];
      if (original && (await this.log.find(origin.workspaceId, original))?.time === time)
        return note(report, number, 'duplicate');
      const events = [{ ...outsideEventKey(id), type, subjectId, data }];
      const appended = await this.log.append({ ...origin, time, events });
      note(report, number, appended === 'committed' ? 'imported' : 'duplicate');
    });
    await Promise.all(appends);
  }

  private async logEntities(
    origin: Origin,
    staged: StagedLine[],
    report: ImportReport,
    now: string,
  ): Promise<void> {
    const numbers: number[] = [];
    const lines = staged.flatMap(({ number, key, line }): EntityLine[] => {
      if (!('entity' in line)) return [];
      numbers.push(number);
      const { id: eventId, time = now, entity } = line;
      return [{ key, time, eventId, entity: { ...entity, id: entity.id ?? key } }];
    });
    if (lines.length === 0) return;
    const outcomes = await this.bus.expect(importEntities, { ...origin, lines });
    outcomes.forEach((outcome, index) => note(report, numbers[index] as number, outcome));
  }
}

/** Works on one item after another, while the next is being made. */
async function overlapping<Item>(
  items: AsyncIterable<Item>,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  let working = Promise.resolve();
  for await (const item of items) {
    await working;
    working = work(item);
    working.catch(() => undefined);
  }
  await working;
}
