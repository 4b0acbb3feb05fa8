import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import { findVerbsOff, type LaunchStop } from '@playbus/contracts';
import { EventLog } from '@playbus/event-store';
import type { Runnable } from '@playbus/flow';
import { Settings } from '@playbus/service';
import { DataSource, In, IsNull, Not } from 'typeorm';
import { VerbDirectory } from '../capabilities/verb-directory';
import { type RunDetail, type RunRef, runStream } from '../runs/run-record';
import { RunRow } from '../runs/run.table';
import { SessionRow } from '../sessions/session.table';
import { checkRecentFailure, verbsAreMissing, verbsAreOff } from './launch-rules';
import { type Launch, RunStarter } from './run-starter';

/** Finds why a run is not to start, and keeps that as a run, so that the reason can be found. */
@Injectable()
export class LaunchStops {
  constructor(
    private readonly bus: Bus,
    private readonly database: DataSource,
    private readonly log: EventLog,
    private readonly starter: RunStarter,
    private readonly settings: Settings,
    private readonly directory: VerbDirectory,
  ) {}

  async blocked(
    { workspaceId, header }: Launch,
    { verbs, needsVerbs }: Runnable,
  ): Promise<LaunchStop | undefined> {
    const { target, actor } = header;
    if (needsVerbs.length > 0) {
      const found = await Promise.all(
        needsVerbs.map((name) => this.directory.find(workspaceId, name)),
      );
      const stop = verbsAreMissing(needsVerbs, found);
      if (stop) return stop;
    }
    if (verbs.length === 0 || target.kind !== 'playbook') return undefined;
    const question = { workspaceId, definitionId: target.id, actor, verbs };
    return verbsAreOff(await this.bus.expect(findVerbsOff, question));
  }

  async skipped({ workspaceId, header }: Launch): Promise<LaunchStop | undefined> {
    const { target, subjectId, actor } = header;
    if (subjectId === undefined) return undefined;
    const last = await this.database.manager.findOne(RunRow, {
      where: {
        workspaceId,
        subjectId,
        definitionId: target.id,
        privateTo: actor.privateTo ?? IsNull(),
        status: Not(In(['skipped', 'blocked_by_policy'])),
      },
      order: { createdAt: 'DESC' },
    });
    return last ? checkRecentFailure(last, target.version, Date.now()) : undefined;
  }

  /** Only a goal's sessions pile up: those of a flow end by themselves, and many at once are normal. */
  async limitReached(
    { workspaceId, header }: Launch,
    { flow }: Runnable,
  ): Promise<string | undefined> {
    if (flow) return undefined;
    const where = { workspaceId, playbookId: header.target.id, status: 'active' } as const;
    const open = await this.database.manager.countBy(SessionRow, where);
    const most = this.settings.limits.openSessions;
    if (open < most) return undefined;
    return `The playbook has reached the limit of ${most} open sessions (PLAYBUS_MAX_OPEN_SESSIONS)`;
  }

  async record(launch: Launch, stop: LaunchStop): Promise<void> {
    const { status, message } = stop;
    await this.starter.refuse(
      { ...launch, header: { ...launch.header, stop } },
      { status: status === 'blocked' ? 'blocked_by_policy' : status, message },
    );
  }

  /** For a repeat of a launch: what stopped it the first time. */
  async recorded({ workspaceId, id }: RunRef): Promise<LaunchStop | undefined> {
    const first = { stream: runStream(id), version: 1 };
    return (await this.log.find<RunDetail>(workspaceId, first))?.detail.header?.stop;
  }
}
