import { Controller, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  countProposals,
  countRuns,
  type Stats,
  STATS_PERIODS,
  type StatsBucket,
  type StatsPeriod,
} from '@playbus/contracts';
import { DateTime, IANAZone } from 'luxon';
import { ChoiceField, Field, MustBe, WorkspaceDto } from '../edge/dto';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { seenBy } from '../runs/visibility';

const SPANS = { day: [24, 'hour'], week: [7, 'day'], month: [30, 'day'] } as const;

class StatsQuery extends WorkspaceDto {
  @ChoiceField(STATS_PERIODS, { optional: true, description: '24 hours, 7 days (default) or 30.' })
  period?: StatsPeriod;

  @Field(
    { type: String, default: 'UTC' },
    MustBe('an IANA time zone', (zone) => typeof zone === 'string' && IANAZone.isValidZone(zone)),
    { optional: true },
  )
  timezone?: string;
}

@Controller('stats')
@ApiTags('Console')
export class StatsController {
  constructor(private readonly services: Services) {}

  @Route('GET', '', 'Count the runs, failures and proposals that the caller may see, over time')
  async read(
    @Who() caller: Caller,
    @Query() { period = 'week', timezone = 'UTC' }: StatsQuery,
  ): Promise<Stats> {
    const [count, unit] = SPANS[period];
    const now = DateTime.now().setZone(timezone);
    const edges = Array.from({ length: count + 1 }, (_, index) =>
      now
        .plus({ [unit]: index + 1 - count })
        .startOf(unit)
        .toJSDate()
        .toISOString(),
    );
    const { workspaceId, actor } = caller;
    const [runs, proposals] = await Promise.all([
      this.services.ask(countRuns, { ...seenBy(caller), edges }),
      this.services.ask(countProposals, { workspaceId, actor, edges }),
    ]);
    const buckets = runs.map((counts, at) => ({ start: edges[at], ...counts, ...proposals[at] }));
    return { buckets: buckets as StatsBucket[] };
  }
}
