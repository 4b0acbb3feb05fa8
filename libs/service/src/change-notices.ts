import {
  LIVE_WATCH,
  LIVE_WATCH_MS,
  liveChangesOf,
  stringifyJson,
  type TopicChange,
} from '@playbus/contracts';
import type { Change, Commit, EventLog, Table } from '@playbus/event-store';
import type { NatsConnection } from 'nats';
import type { DataSource } from 'typeorm';

const GATHER_MS = 150;

/** A table's topic is its name, but for these. */
const TOPICS: Record<string, string> = {
  facets: 'entities',
  relations: 'entities',
  past_entities: 'entities',
  past_facets: 'entities',
  past_relations: 'entities',
  versions: 'definitions',
  listings: 'definitions',
};

/** Where a personal run's changes concern only its user and the admins. */
const PERSONAL = new Set(['runs', 'sessions', 'actions', 'events']);

/** Tells the gateways what kinds of thing this service changes, while a console is open to care. */
export class ChangeNotices {
  private readonly watched = new Map<string, NodeJS.Timeout>();
  private readonly gathered = new Map<string, Map<string, TopicChange>>();
  private readonly topics = new Map<Table, string>();

  constructor(
    private readonly nats: NatsConnection,
    private readonly log: EventLog,
    database: DataSource,
  ) {
    for (const { target, tableName } of database.entityMetadatas) {
      this.topics.set(target as Table, TOPICS[tableName] ?? tableName);
    }
    nats.subscribe(LIVE_WATCH, {
      callback: (error, message) => error ?? this.watch(message.string()),
    });
  }

  private watch(workspaceId: string): void {
    if (this.watched.get(workspaceId)?.refresh()) return;
    const forget = (): void => {
      this.watched.delete(workspaceId);
      if (this.watched.size === 0) this.log.onCommitted = undefined;
    };
    this.watched.set(workspaceId, setTimeout(forget, 3 * LIVE_WATCH_MS).unref());
    this.log.onCommitted = (commit, changes): void => this.notice(commit, changes);
    // This replica may have just started, and changed anything before it heard of the watcher.
    for (const topic of this.topics.values()) this.gather(workspaceId, topic);
  }

  private notice({ workspaceId, actor, events }: Commit, changes: Change[]): void {
    if (!this.watched.has(workspaceId)) return;
    const topics = changes.map(({ table }) => this.topics.get(table));
    if (events.some(({ data }) => data)) topics.push('events');
    for (const topic of topics) {
      if (topic) this.gather(workspaceId, topic, PERSONAL.has(topic) ? actor.privateTo : undefined);
    }
  }

  private gather(workspaceId: string, topic: string, privateTo?: string): void {
    if (this.gathered.size === 0) setTimeout(() => this.send(), GATHER_MS).unref();
    const changes = this.gathered.get(workspaceId) ?? new Map<string, TopicChange>();
    this.gathered.set(workspaceId, changes.set(topic + (privateTo ?? ''), { topic, privateTo }));
  }

  private send(): void {
    for (const [workspaceId, changes] of this.nats.isClosed() ? [] : this.gathered) {
      this.nats.publish(liveChangesOf(workspaceId), stringifyJson([...changes.values()]));
    }
    this.gathered.clear();
  }
}
