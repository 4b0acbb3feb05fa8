import { Injectable } from '@nestjs/common';
import type { Criterion, Origin } from '@playbus/contracts';
import { ModelChecks } from './model-checks';
import { dueForGrading, type Finding, record } from './rules/grades';
import { isOver } from './rules/state';
import type { SessionRow } from './session.table';
import { type LoadedSession, Sessions } from './sessions';
import { VerbChecks } from './verb-checks';

/** Has verbs and the model grade criteria. What they cannot grade stays ungraded, with the reason. */
@Injectable()
export class Graders {
  constructor(
    private readonly sessions: Sessions,
    private readonly verbs: VerbChecks,
    private readonly model: ModelChecks,
  ) {}

  /** Why asking would be of no use. */
  obstacle(criterion: Criterion, row: SessionRow): string | undefined {
    const { kind } = criterion.check;
    if (kind === 'capability') return this.verbs.obstacle(criterion, row);
    return kind === 'judge' ? this.model.obstacle : undefined;
  }

  /** `criteria` are those of verbs and of the model. */
  async examine(
    origin: Origin,
    session: LoadedSession,
    criteria: Criterion[],
    summary?: string,
  ): Promise<Finding[]> {
    const verbs = criteria.filter(({ check }) => check.kind === 'capability');
    const judged = criteria.filter(({ check }) => check.kind === 'judge');
    const found = await Promise.all(verbs.map((one) => this.verbs.grade(origin, one, session.row)));
    return [...found, ...(await this.model.grade(session, judged, summary))];
  }

  /** Brings these criteria up to date, before a gate or a close looks at them. */
  async refresh(
    origin: Origin,
    session: LoadedSession,
    criteria: Criterion[],
    summary?: string,
  ): Promise<void> {
    const due = dueForGrading(session, criteria);
    if (due.length === 0 || isOver(session)) return;
    const findings = await this.examine(origin, session, due, summary);
    const { workspaceId, actor, cause } = origin;
    await this.sessions.execute({ workspaceId, actor, cause }, session.row, (now, at) =>
      record(now, findings, { actor, at }),
    );
  }
}
