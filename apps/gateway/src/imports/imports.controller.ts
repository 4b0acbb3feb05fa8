import { Controller, Logger, type OnModuleDestroy, Query, Req, Res } from '@nestjs/common';
import { ApiBody, ApiConsumes, ApiTags } from '@nestjs/swagger';
import { Answers } from '@playbus/bus';
import { beginImport, type ImportReport, Refusal, stringifyJson } from '@playbus/contracts';
import { isOutage } from '@playbus/event-store';
import type { FastifyReply } from 'fastify';
import { WorkspaceDto } from '../edge/dto';
import { Refused, unlessRefused } from '../edge/errors';
import { type CalledRequest, Route } from '../edge/route';
import { Services } from '../edge/services';
import { Importer } from './importer';

const PROGRESS_MS = 500;
/** A sender that is silent for this long gives up its place. */
const STALL_MS = 120_000;

@Controller('import')
@ApiTags('Events')
export class ImportsController implements OnModuleDestroy {
  private readonly logger = new Logger(ImportsController.name);
  private readonly open = new Set<FastifyReply['raw']>();

  constructor(
    private readonly importer: Importer,
    private readonly services: Services,
  ) {}

  onModuleDestroy(): void {
    for (const response of this.open) response.destroy();
  }

  /** The action log has it by now, and the lines follow in the request. */
  @Answers(beginImport)
  async begin(): Promise<null> {
    return null;
  }

  @Route(
    'POST',
    '',
    'Import past events and entities. `Accept: text/event-stream` gives progress',
    {
      scopes: ['admin'],
      role: 'admin',
    },
  )
  @ApiConsumes('application/jsonl')
  @ApiBody({ schema: { type: 'string', format: 'binary' } })
  async import(
    @Req() { caller, raw, headers }: CalledRequest,
    @Query() _query: WorkspaceDto,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const response = reply.raw;
    const gone = new AbortController();
    let progress: NodeJS.Timeout | undefined;
    this.open.add(response);
    response.once('close', () => gone.abort());
    raw.socket.setTimeout(STALL_MS);
    const frame = (value: object): string => `data: ${stringifyJson(value)}\n\n`;
    const received = (report: ImportReport): void => {
      raw.socket.setTimeout(0);
      if (!headers.accept?.includes('text/event-stream')) return;
      reply.hijack();
      response.writeHead(200, { 'content-type': 'text/event-stream', 'x-accel-buffering': 'no' });
      const tell = (): boolean =>
        response.write(frame({ status: 'running', ...report, problems: [] }));
      progress = setInterval(tell, PROGRESS_MS);
      tell();
    };
    try {
      await this.services.perform(caller, beginImport, {});
      const file = raw.iterator({ destroyOnReturn: false });
      const watcher = { received, signal: gone.signal };
      const report = unlessRefused(await this.importer.run(caller, file, watcher));
      if (progress) response.end(frame({ status: 'completed', ...report }));
      else await reply.send(unlessAllRejected(report));
    } catch (error) {
      if (gone.signal.aborted || raw.socket.destroyed) return void reply.hijack();
      raw.resume();
      if (!progress) throw error;
      if (!isOutage(error)) this.logger.error(error);
      response.end(frame({ status: 'failed' }));
    } finally {
      clearInterval(progress);
      this.open.delete(response);
    }
  }
}

function unlessAllRejected(report: ImportReport): ImportReport {
  const { lines, rejected, problems } = report;
  const [first] = problems;
  if (!first || rejected < lines) return report;
  const message = `Nothing was imported. Line ${first.line}: ${first.message}`;
  throw new Refused(new Refusal('invalid', 'invalid_import', message, problems));
}
