import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import { countProposals, type StatsBucket, type Viewer } from '@playbus/contracts';
import { DataSource } from 'typeorm';
import { Sights } from '../actions/sight';

@Controller()
export class ProposalCountsController {
  constructor(
    private readonly database: DataSource,
    private readonly sights: Sights,
  ) {}

  @Answers(countProposals)
  async count(
    request: Viewer & { edges: string[] },
  ): Promise<Pick<StatsBucket, 'proposals' | 'waiting'>[]> {
    const { workspaceId, edges } = request;
    const sight = await this.sights.of(request);
    const seen = `FROM governance.proposals
      WHERE workspace_id = $1 AND created_at >= start AND created_at < stop
        AND ${sight.where('proposals', '(user_id = $4 OR $4 = ANY(decider_ids))')}`;
    return this.database.query(
      `SELECT (SELECT count(*)::integer ${seen}) AS proposals,
         (SELECT count(*)::integer ${seen} AND status = 'pending') AS waiting
       FROM unnest($2::timestamptz[], $3::timestamptz[]) AS span (start, stop) ORDER BY start`,
      [workspaceId, edges.slice(0, -1), edges.slice(1), sight.userId],
    );
  }
}
