import type { JsonObject } from '../json';
import type { Entity } from './entities';

export interface Schedule {
  /** Five fields. */
  cron: string;
  /** An IANA zone. Absent for a personal trigger that follows its user's zone. */
  timezone?: string;
  /** Which of the ticks that fell due while Playbus was down still run. */
  catchUp: 'none' | 'latest' | 'all';
  /** What a tick does while a run of this trigger is still under way. */
  overlap: 'allow' | 'skip' | 'queue';
}

/** Each `key` is an expression over `trigger`. Without one, all of a trigger's runs share the limit. */
export interface FlowControl {
  /** Runs beyond the limit wait their turn, in the order of their events. */
  concurrency?: { limit: number; key?: string };
  /** One run, with all the events, once none has come for `periodMs` or the first is `timeoutMs` old. */
  debounce?: { periodMs: number; timeoutMs?: number; key?: string };
  /** At most `limit` starts in any `periodMs`. The rest are deferred, or recorded as skipped. */
  throttle?: { limit: number; periodMs: number; key?: string; excess: 'defer' | 'skip' };
}

export const DATA_CHANGES = ['create', 'update', 'delete'] as const;
export type DataChange = (typeof DATA_CHANGES)[number];

/** The detail of an entity's event. A creation has no `before`, and a deletion no `after`. */
export interface RecordChange {
  before?: Entity;
  after?: Entity;
}

export const WORKER_MODES = ['propose', 'run'] as const;

/** Synap's word for a playbook's own trigger. */
export interface Worker {
  /** `created`, `enters_status:<status>`, `count:<status>` or `schedule:<cron>`. */
  key: string;
  mode: (typeof WORKER_MODES)[number];
  enabled: boolean;
  /** While the playbook has this many proposals pending, no launch is proposed. */
  maxPending: number;
  /** It fires when the records of `kind` that meet `condition` come to number `min`. */
  count?: { kind: string; condition: string; min: number };
}

/** What a trigger may say beside an event pattern and its filters. */
export interface TriggerOptions {
  /** Set for a trigger that the clock fires. It matches no event. */
  schedule?: Schedule;
  /**
   * For a change of data: a condition on the record. An update fires when the record starts to
   * match, or with `every` whenever it matches.
   */
  where?: { condition: string; every: boolean };
  /** For a change of data: the changes that count. */
  on?: DataChange[];
  worker?: Worker;
  control?: FlowControl;
  /** Starting values for a playbook's variables, as nobody is there to give them. */
  params?: JsonObject;
}

/** The event of each delivery that a webhook source accepts. Its data is a `WebhookData`. */
export const WEBHOOK_RECEIVED = 'external_webhook.received.completed';

/** A webhook trigger filters on `source` and `event`. */
export interface WebhookData {
  /** The source's name, in lower case. */
  source: string;
  sourceId: string;
  scheme: string;
  /** The provider's name for what happened, if it gave one. */
  event: string | null;
  deliveryId: string;
  payload: JsonObject[string];
}
