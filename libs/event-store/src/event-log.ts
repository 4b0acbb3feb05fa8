import {
  type Action,
  type LoggedEvent,
  type NewEvent,
  type Origin,
  Refusal,
  Unavailable,
} from '@playbus/contracts';
import type { DataSource } from 'typeorm';
import { type Appended, type Commit, encodeCommit } from './append/commit';
import { GroupCommit } from './append/group-commit';
import type { KeyedConnection } from './database/keyed-connection';
import type { Publish } from './outbox/delivery';
import type { Change, Projection } from './projections/change';
import { RowWrites } from './projections/row-writes';
import { LogReader } from './read/log-reader';
import { Turns } from './turns';

/** What a command comes to. With no events, nothing is written. */
export interface Decision<Result> {
  events: NewEvent[];
  result: Result;
}

export interface Command<Result> {
  /** Commands with the same name take turns in this process instead of conflicting. */
  contends: string;
  /** Loads and decides. After a conflict it is called again. `time` is that of the events. */
  decide(time: string): Promise<Decision<Result> | Refusal>;
}

export interface ActionCommand<Result, Detail> extends Command<Result> {
  /** The result again, from the first event that the action made when it was first performed. */
  recall(event: LoggedEvent<Detail>): Result | Promise<Result>;
}

/** A time, not a count: a replica can lose every round for as long as another has writes queued. */
const PATIENCE_MS = 10_000;

/** One service's door to the log. */
export class EventLog extends LogReader {
  /** Set only while someone watches, so that it costs nothing otherwise. */
  onCommitted?: (commit: Commit, changes: Change[]) => void;
  /** Each hears of every `append` that is committed. They are on the hot path. */
  readonly observers: ((commit: Commit) => void)[] = [];
  private readonly commits: GroupCommit;
  private readonly turns = new Turns();

  constructor(
    connection: KeyedConnection,
    database: DataSource,
    private readonly projections: Projection[],
    publish: Publish,
  ) {
    super(connection);
    this.commits = new GroupCommit(connection, new RowWrites(database), publish);
  }

  /** Resolves once the events, their projection rows and their outbox entries are on disk. */
  async append(commit: Commit): Promise<Appended> {
    const encoded = encodeCommit(commit, this.projections);
    const appended = await this.commits.add(encoded);
    if (appended !== 'committed') return appended;
    this.onCommitted?.(commit, encoded.changes);
    for (const observe of this.observers) observe(commit);
    return appended;
  }

  /** Loads, decides and appends, again and again until no other writer came between. */
  execute<Result>(origin: Origin, command: Command<Result>): Promise<Result | Refusal> {
    return this.decideAndAppend(origin, {}, command);
  }

  /** Like `execute`, but once per action key, however often and wherever it is asked. */
  perform<Result, Detail>(
    action: Action<unknown>,
    { contends, decide, recall }: ActionCommand<Result, Detail>,
  ): Promise<Result | Refusal> {
    const lookUp = (): Promise<LoggedEvent<Detail> | undefined> =>
      this.madeBy(action.workspaceId, action.key);
    let tried = false;
    return this.decideAndAppend(action, action, {
      contends,
      decide: async (time) => {
        // A repeat that gets as far as appending conflicts on its key, so a first try need not look,
        // and a later one need not fall behind its rivals by looking afterwards.
        const [decision, earlier] = await Promise.all([decide(time), tried ? lookUp() : undefined]);
        tried = true;
        const appends = !(decision instanceof Refusal) && decision.events.length > 0;
        const done = earlier ?? (appends ? undefined : await lookUp());
        return done ? { events: [], result: await recall(done) } : decision;
      },
    });
  }

  /**
   * Like `execute`, for the commits of several origins, which are logged all or none. The caller
   * sees to it that such commands take turns. A commit may have a time of its own.
   */
  async executeTogether<Result>(
    decide: (time: string) => Promise<{ commits: Commit[]; result: Result }>,
  ): Promise<Result> {
    const deadline = Date.now() + PATIENCE_MS;
    while (Date.now() < deadline) {
      const time = new Date().toISOString();
      const { commits, result } = await decide(time);
      const parts = commits.map((commit) => encodeCommit({ time, ...commit }, this.projections));
      const events = parts.flatMap((part) => part.events);
      if (events.length === 0) return result;
      const changes = parts.flatMap((part) => part.changes);
      if ((await this.commits.add({ events, changes })) !== 'committed') continue;
      commits.forEach((commit, index) => this.onCommitted?.(commit, parts[index]?.changes ?? []));
      return result;
    }
    throw new Unavailable('Too many writers are changing the same streams at once.');
  }

  /** Resolves when every commit so far has been answered. */
  idle(): Promise<void> {
    return this.commits.idle();
  }

  private decideAndAppend<Result>(
    { workspaceId, actor, cause }: Origin,
    { key: actionKey, proposalId }: Partial<Action<unknown>>,
    { contends, decide }: Command<Result>,
  ): Promise<Result | Refusal> {
    return this.turns.take(workspaceId + contends, async () => {
      const deadline = Date.now() + PATIENCE_MS;
      while (Date.now() < deadline) {
        const time = new Date().toISOString();
        const decision = await decide(time);
        if (decision instanceof Refusal) return decision;
        const { events, result } = decision;
        if (events.length === 0) return result;
        const commit = { workspaceId, actor, cause, time, actionKey, proposalId, events };
        if ((await this.append(commit)) === 'committed') return result;
      }
      throw new Unavailable(`Too many writers are changing ${contends} at once.`);
    });
  }
}
