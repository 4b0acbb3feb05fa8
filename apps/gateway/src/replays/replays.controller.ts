import { Body, Controller, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  cancelReplay,
  listReplays,
  readReplay,
  type Replay,
  REPLAY_MODES,
  type ReplayMode,
  startReplay,
} from '@playbus/contracts';
import {
  BooleanField,
  ChoiceField,
  Field,
  type Listing,
  listing,
  MustBe,
  PageQuery,
  TextField,
  TimeField,
  toInstant,
  WorkspaceDto,
} from '../edge/dto';
import { type Access, type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';

const MAX_RATE = 10_000;
const READER: Partial<Access> = { role: 'admin' };
const WRITER: Partial<Access> = { scopes: ['admin'], role: 'admin' };

function isRate(value: unknown): boolean {
  return typeof value === 'number' && value >= 0.001 && value <= MAX_RATE;
}

class ReplayDto extends WorkspaceDto {
  @TimeField({ description: 'Inclusive.' })
  since!: string;

  @TimeField({ optional: true, description: 'Exclusive. Defaults to now.' })
  until?: string;

  @TextField({ optional: true, description: 'A type or a pattern, such as `order.*`.' })
  type?: string;

  @TextField({ optional: true, description: 'An id or a name.' })
  automationId?: string;

  @TextField({ optional: true, description: 'An id or a name.' })
  playbookId?: string;

  @ChoiceField(REPLAY_MODES, { optional: true, description: 'Defaults to `dry`.' })
  mode?: ReplayMode;

  @BooleanField({
    optional: true,
    description: 'Let in imported events, and those from before a trigger existed.',
  })
  backfill?: boolean;

  @Field(
    { type: Number, maximum: MAX_RATE },
    MustBe(`a number from 0.001 to ${MAX_RATE}`, isRate),
    {
      optional: true,
      description: 'Runs a second (100), or messages a second (1000).',
    },
  )
  rate?: number;

  @TextField({
    optional: true,
    description: 'Publish the events to `playbus.out.<workspaceId>.<subject>`, and start no run.',
  })
  subject?: string;
}

@Controller('replays')
@ApiTags('Operations')
export class ReplaysController {
  constructor(private readonly services: Services) {}

  @Route('POST', '', 'Feed past events to live triggers, or to a NATS subject', {
    ...WRITER,
    status: 202,
  })
  start(@Who() caller: Caller, @Body() body: ReplayDto): Promise<Replay> {
    const { since, until, type, automationId, playbookId, mode, backfill, rate, subject } = body;
    const range = { since: toInstant(since) as string, until: toInstant(until) };
    const wish = { ...range, type, automationId, playbookId, mode, backfill, rate, subject };
    return this.services.perform(caller, startReplay, wish);
  }

  @Route('GET', '', 'List replays, newest first', READER)
  async list(
    @Who() { workspaceId }: Caller,
    @Query() { page }: PageQuery,
  ): Promise<Listing<'replays', Replay>> {
    return listing('replays', await this.services.ask(listReplays, { workspaceId, ...page }));
  }

  @Route('GET', ':id', 'Follow a replay', READER)
  read(@Who() { workspaceId }: Caller, @Param('id') id: string): Promise<Replay> {
    return this.services.ask(readReplay, { workspaceId, id });
  }

  @Route('POST', ':id/cancel', 'Stop a replay. The runs that it has started go on', WRITER)
  cancel(@Who() caller: Caller, @Param('id') id: string): Promise<Replay> {
    return this.services.perform(caller, cancelReplay, { id });
  }
}
