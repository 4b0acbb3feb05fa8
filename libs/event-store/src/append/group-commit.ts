import { randomUUID } from 'node:crypto';
import type { Consumer } from '@playbus/contracts';
import { Batcher, type Pending } from '../batcher';
import {
  DEADLOCK,
  errorCode,
  FOREIGN_KEY_VIOLATION,
  isOutage,
  UNIQUE_VIOLATION,
} from '../database/errors';
import type { KeyedConnection } from '../database/keyed-connection';
import { encodeDelivery, type Publish } from '../outbox/delivery';
import type { RowWrites } from '../projections/row-writes';
import { AppendBatch, type Batch } from './append-batch';
import type { Appended, EncodedCommit } from './commit';
import { findTaken } from './find-taken';

type Waiting = Pending<EncodedCommit, Appended>;

const BATCH_CHARACTERS = 512 * 1024;

/**
 * Writes whatever commits are waiting as one statement. It expects them all to succeed, and finds
 * the culprits only when the statement fails, so that one commit never fails another.
 */
export class GroupCommit {
  private readonly statement: AppendBatch;
  private readonly batcher = new Batcher<EncodedCommit, Appended>((batch) => this.write(batch), {
    capacity: BATCH_CHARACTERS,
    weigh: ({ events }): number =>
      events.reduce(
        (size, { envelope, data, detail }) => size + envelope.length + data.length + detail.length,
        0,
      ),
  });

  constructor(
    private readonly connection: KeyedConnection,
    private readonly rowWrites: RowWrites,
    private readonly publish: Publish,
  ) {
    this.statement = new AppendBatch(connection);
  }

  add(commit: EncodedCommit): Promise<Appended> {
    return this.batcher.add(commit);
  }

  idle(): Promise<void> {
    return this.batcher.idle();
  }

  private async write(waiting: Waiting[]): Promise<void> {
    while (waiting.length > 0) {
      const { first, later } = oncePerStream(waiting);
      await this.attempt(first);
      waiting = later.length > 0 ? await this.refuseTaken(later) : [];
    }
  }

  private async attempt(waiting: Waiting[]): Promise<void> {
    if (waiting.length === 0) return;
    try {
      const batch = this.assemble(waiting.map(({ item }) => item));
      const placement = await this.statement.run(batch);
      if (placement.widened?.length) batch.routes.set('notifications', placement.widened);
      for (const consumer of batch.routes.keys()) {
        this.publish(consumer, batch.id, encodeDelivery(batch, placement, consumer));
      }
      for (const { resolve } of waiting) resolve('committed');
    } catch (error) {
      if (isOutage(error)) throw error;
      await this.isolate(waiting, error);
    }
  }

  private async isolate(waiting: Waiting[], error: unknown): Promise<void> {
    const code = errorCode(error);
    const [only] = waiting;
    if (only && waiting.length === 1) {
      if (code === DEADLOCK) return this.attempt(waiting);
      const overtaken = code === UNIQUE_VIOLATION || code === FOREIGN_KEY_VIOLATION;
      return overtaken ? only.resolve('conflict') : only.reject(error);
    }
    const rest = code === UNIQUE_VIOLATION ? await this.refuseTaken(waiting) : waiting;
    if (rest.length < waiting.length) return this.attempt(rest);
    const half = Math.ceil(rest.length / 2);
    await this.attempt(rest.slice(0, half));
    await this.attempt(rest.slice(half));
  }

  /** Answers the commits whose versions are taken, and returns the others. */
  private async refuseTaken(waiting: Waiting[]): Promise<Waiting[]> {
    const commits = waiting.map(({ item }) => item);
    const taken = await findTaken(this.connection, commits);
    for (const index of taken) waiting[index]?.resolve('conflict');
    return waiting.filter((_, index) => !taken.has(index));
  }

  private assemble(commits: EncodedCommit[]): Batch {
    const events = commits.flatMap((commit) => commit.events);
    const routes = new Map<Consumer, number[]>();
    events.forEach(({ consumers }, index) => {
      for (const consumer of consumers) {
        if (!routes.get(consumer)?.push(index)) routes.set(consumer, [index]);
      }
    });
    const writes = this.rowWrites.plan(commits.flatMap(({ changes }) => changes));
    return { id: randomUUID(), events, routes, writes };
  }
}

/** Holds back each commit that shares a stream with an earlier one. */
function oncePerStream(waiting: Waiting[]): { first: Waiting[]; later: Waiting[] } {
  const seen = new Set<string>();
  const first: Waiting[] = [];
  const later: Waiting[] = [];
  for (const pending of waiting) {
    const streams = pending.item.events.map(({ workspaceId, stream }) => workspaceId + stream);
    (streams.some((stream) => seen.has(stream)) ? later : first).push(pending);
    for (const stream of streams) seen.add(stream);
  }
  return { first, later };
}
