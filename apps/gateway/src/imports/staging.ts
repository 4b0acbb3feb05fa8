import { parseJson, stringifyJson } from '@playbus/contracts';
import { derivedId } from '@playbus/event-store';
import type { QueryRunner } from 'typeorm';
import type { Line } from './read-line';

/** Live events wait behind a batch, so it is kept to some tens of milliseconds. */
const BATCH_BYTES = 256 * 1024;
/** What a line weighs in a batch beside its text. */
const LINE_OVERHEAD = 250;

export interface NumberedLine {
  number: number;
  line: Line;
}

export interface StagedLine extends NumberedLine {
  /** From its content, and from how many identical lines come before it in the file. */
  key: string;
}

const SORT = `DECLARE batches NO SCROLL CURSOR WITH HOLD FOR
  SELECT string_agg(entry, ',' ORDER BY time, number) AS entries FROM (
    SELECT *, sum(octet_length(entry) + ${LINE_OVERHEAD})
      OVER (ORDER BY time, number ROWS UNBOUNDED PRECEDING) / ${BATCH_BYTES} AS batch
    FROM (
      SELECT time, number, format('[%s,"%s",%s,%s]', number, digest,
        row_number() OVER (PARTITION BY time, digest ORDER BY number), line) AS entry
      FROM pg_temp.lines
    ) AS counted
  ) AS weighed GROUP BY batch ORDER BY batch`;

/**
 * Holds a file in a temporary table, so that PostgreSQL can put it in the order of time and count
 * its identical lines on disk. Whatever ends the session clears it away.
 */
export class Staging {
  constructor(private readonly session: QueryRunner) {}

  async open(): Promise<void> {
    await this.session.query(`SET work_mem = '32MB'; SET enable_hashagg = off; SET jit = off;
      CREATE TEMPORARY TABLE lines (number bigint, time timestamptz, digest uuid, line text)`);
  }

  async add(lines: NumberedLine[]): Promise<void> {
    const rows = lines.map(({ number, line }) => {
      const text = stringifyJson(line);
      // A line without a time is of the present, and sorts last.
      const time = line.time ?? 'infinity';
      return `{"number":${number},"time":"${time}","digest":"${derivedId(text)}","line":${text}}`;
    });
    await this.session.query(
      `INSERT INTO pg_temp.lines SELECT * FROM json_to_recordset($1)
       AS (number bigint, time timestamptz, digest uuid, line json)`,
      [`[${rows.join()}]`],
    );
  }

  async *batches(): AsyncGenerator<StagedLine[]> {
    await this.session.query(SORT);
    await this.session.query('DROP TABLE pg_temp.lines');
    for (;;) {
      const [batch] = (await this.session.query('FETCH batches')) as { entries: string }[];
      if (!batch) return;
      const entries = parseJson(`[${batch.entries}]`) as [number, string, number, unknown][];
      yield entries.map(([number, digest, occurrence, line]) => ({
        number,
        line: line as Line,
        key: derivedId('import', digest, occurrence),
      }));
    }
  }

  async close(): Promise<void> {
    // It fails only if the connection has, and then there is nothing left to clear.
    await this.session.query('CLOSE ALL; DISCARD TEMP; RESET ALL').catch(() => undefined);
    await this.session.release();
  }
}
