import { type ExportPage, type ImportReport, parseJson } from '@playbus/contracts';
import { frames } from '../follow-events';
import { PlaybusError } from '../playbus-error';
import type { Transport } from '../transport';

type Frame = ImportReport & { status: 'running' | 'completed' | 'failed' };

type ExportFilter = Partial<Record<'type' | 'subjectId' | 'since' | 'until', string>>;

export class ImportsRoutes {
  constructor(private readonly api: Transport) {}

  /** The log as lines that `run` reads back, oldest first. */
  async *export(filter: ExportFilter = {}): AsyncGenerator<ExportPage> {
    for (let cursor: string | null | undefined; cursor !== null;) {
      const query: object = { ...filter, cursor };
      const page = await this.api.request<ExportPage>('GET', '/events/export', { query });
      yield page;
      cursor = page.nextCursor;
    }
  }

  /** Sends JSON Lines. Progress begins once the whole file has arrived. */
  async run(
    file: string | Blob | ReadableStream<Uint8Array>,
    onProgress?: (soFar: ImportReport) => void,
  ): Promise<ImportReport> {
    const request = {
      method: 'POST',
      headers: { accept: 'text/event-stream', 'content-type': 'application/jsonl' },
      body: file,
      duplex: 'half',
      // With any other setting, Node's fetch keeps a copy of all that it sends.
      redirect: 'error',
      window: null,
    };
    for await (const { data = '{}' } of frames(await this.api.openStream('/import', {}, request))) {
      const { status, ...report } = parseJson(data) as unknown as Frame;
      if (status === 'completed') return report;
      if (status === 'running') onProgress?.(report);
    }
    const message = 'The import broke off. Import the file again: nothing will be duplicated.';
    throw new PlaybusError('import_interrupted', message);
  }
}
