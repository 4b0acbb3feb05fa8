import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import {
  type Action,
  type ById,
  invalidField,
  notFound,
  type Origin,
  readVersions,
  Refusal,
  type SessionChange,
  type SessionChoice,
  type Visibility,
} from '@playbus/contracts';
import { type Decision, derivedId, EventLog, isUuid } from '@playbus/event-store';
import { loadWorkPlan } from '@playbus/flow';
import { LRUCache } from 'lru-cache';
import { DataSource } from 'typeorm';
import { Runnables } from '../driver/runnables';
import { NOBODY } from '../runs/run-record';
import { RunRow } from '../runs/run.table';
import type { Outcome } from './rules/outcome';
import { evolve, initial, type Standing, type Work } from './rules/state';
import { SessionRow } from './session.table';
import { toLogged, type WorkDetail, workStream } from './work-events';

export interface LoadedSession extends Standing {
  row: SessionRow;
  /** Of its stream. */
  version: number;
}

type Rule = (session: LoadedSession, time: string) => Outcome | Refusal;

/** Finds sessions, rebuilds them from the log, and commits what the rules decide. */
@Injectable()
export class Sessions {
  /** So that a loop which changes a session does not read its whole stream for each item. */
  private readonly folded = new LRUCache<string, { work: Work; version: number }>({ max: 500 });

  constructor(
    private readonly database: DataSource,
    private readonly log: EventLog,
    private readonly runnables: Runnables,
    private readonly bus: Bus,
  ) {}

  async find({ workspaceId, id, visibleTo }: ById & Visibility): Promise<SessionRow | null> {
    const { manager } = this.database;
    const row = isUuid(id) && (await manager.findOneBy(SessionRow, { workspaceId, id }));
    return row && (!visibleTo || !row.personal || row.userId === visibleTo) ? row : null;
  }

  /** Null when there is no active session about the subject, or it is of another playbook. */
  async choose(action: Action<SessionChoice>): Promise<LoadedSession | Refusal | null> {
    const row = await this.rowFor(action);
    if (!row || row instanceof Refusal) return row;
    const wanted = action.args.playbookId?.toLowerCase() ?? row.playbookId;
    return wanted === row.playbookId ? this.load(row) : null;
  }

  async load({ workspaceId, id }: ById): Promise<LoadedSession> {
    const { manager } = this.database;
    const row = await manager.findOneByOrFail(SessionRow, { workspaceId, id });
    // A retry moves a run, and so its session, to the current version.
    const run = await manager.findOneByOrFail(RunRow, { workspaceId, id: row.runId });
    const { plan, hasSteps } = await this.planOf(row, run.version);
    const name = `${id} ${run.version}`;
    const known = this.folded.get(name) ?? { work: initial(plan), version: 0 };
    const missed = await this.log.read<WorkDetail>(workspaceId, workStream(id), known.version);
    const current = {
      work: missed.reduce((work, { detail }) => evolve(work, detail.event), known.work),
      version: known.version + missed.length,
    };
    this.folded.set(name, current);
    return { ...current, row, plan, ended: row.status !== 'active', hasSteps };
  }

  /** Applies a rule once for the action, however often that is asked for. */
  perform(action: Action<unknown>, row: SessionRow, rule: Rule): Promise<SessionChange | Refusal> {
    return this.log.perform<SessionChange, WorkDetail>(
      { ...within(row, action), key: commandKey(action) },
      {
        contends: workStream(row.id),
        decide: (time) => this.decide(row, rule, time),
        recall: ({ detail }) => detail.change as SessionChange,
      },
    );
  }

  /** For a rule whose repeat changes nothing. */
  execute(origin: Origin, row: SessionRow, rule: Rule): Promise<SessionChange | Refusal> {
    return this.log.execute(within(row, origin), {
      contends: workStream(row.id),
      decide: (time) => this.decide(row, rule, time),
    });
  }

  private async planOf(
    { workspaceId, playbookId: id }: SessionRow,
    version: number,
  ): Promise<Pick<Standing, 'plan' | 'hasSteps'>> {
    const runnable = await this.runnables.load(workspaceId, { kind: 'playbook', id, version });
    if (!(runnable instanceof Refusal))
      return { plan: runnable.work, hasSteps: Boolean(runnable.flow) };
    // As when a limit has been lowered. Like a session with steps, it can end only with its run.
    const versions = [{ workspaceId, id, version }];
    const [document] = await this.bus.expect(readVersions, { versions });
    return { plan: loadWorkPlan(document ?? {}), hasSteps: true };
  }

  private async decide(
    row: SessionRow,
    rule: Rule,
    time: string,
  ): Promise<Decision<SessionChange> | Refusal> {
    const session = await this.load(row);
    const outcome = rule(session, time);
    if (outcome instanceof Refusal) return outcome;
    const { events, recorded = [], skipped = [], ...told } = outcome;
    const result = { sessionId: row.id, ...told, recorded, skipped };
    return { events: toLogged(session, events, result), result };
  }

  private async rowFor(action: Action<SessionChoice>): Promise<SessionRow | Refusal | null> {
    const { workspaceId, actor, cause, args } = action;
    const { id, subjectEntityId, playbookId } = args;
    const { manager } = this.database;
    // What a run does shows in its steps, so a personal session is for that user's own runs alone.
    const visibleTo = cause ? (actor.privateTo ?? NOBODY) : args.visibleTo;
    if (playbookId !== undefined && !isUuid(playbookId)) return notFound('playbook', playbookId);
    if (id !== undefined)
      return (await this.find({ workspaceId, id, visibleTo })) ?? notFound('session', id);
    if (subjectEntityId === undefined) {
      const own =
        cause && (await manager.findOneBy(RunRow, { workspaceId, id: cause.runId }))?.sessionId;
      if (own) return this.find({ workspaceId, id: own });
      const message = 'An automation has no session of its own: give sessionId or subjectEntityId.';
      return invalidField('sessionId', 'session_not_named', message);
    }
    const about = { workspaceId, subjectEntityId, status: 'active' } as const;
    const wanted = playbookId === undefined ? about : { ...about, playbookId };
    return manager.findOne(SessionRow, {
      where: [
        { ...wanted, personal: false },
        { ...wanted, userId: visibleTo },
      ],
      order: { createdAt: 'DESC', id: 'DESC' },
    });
  }
}

/** The events of a personal session are as private as its run's. */
function within<From extends Origin>({ personal, userId }: SessionRow, origin: From): From {
  return personal ? { ...origin, actor: { ...origin.actor, privateTo: userId } } : origin;
}

/** A step that a person retries asks anew, so that a gate which said no is asked again. */
export function commandKey({ key, step }: Action<unknown>): string {
  return step?.retries ? derivedId(key, step.retries) : key;
}
