const MEGABYTE = 1024 * 1024;

/** Each one can be set as `PLAYBUS_MAX_<NAME>`, such as `PLAYBUS_MAX_EVENT_BYTES`. */
export const DEFAULT_LIMITS = {
  /** One event, or one entity. */
  eventBytes: MEGABYTE,
  /** The body of one request. */
  uploadBytes: 10 * MEGABYTE,
  /** The body of one answer to a `fetch`. */
  responseBytes: 10 * MEGABYTE,
  outputBytes: 10 * MEGABYTE,
  /** One definition, or the files of one request. Reading YAML takes about 1 s a megabyte. */
  definitionBytes: 2 * MEGABYTE,
  batchEvents: 1000,
  /** Messages that wait in one workspace's inlet on NATS. */
  inletMessages: 100_000,
  /** What one workspace may have waiting in any one queue before the edge refuses it more. */
  backlog: 250_000,
  /** Calls that one process of execution has in flight. */
  calls: 2048,
  /** Webhooks a minute, from one address, that fail verification and are still told so. */
  refusedWebhooks: 300,
  flowNodes: 1000,
  /** Levels of nesting in data and in expressions. */
  nesting: 64,
  /** Items in a loop or a query. */
  items: 100_000,
  /** Steps in a run, and in each item of a loop. */
  steps: 1000,
  /** Runs in a row, each started by an event of the one before. */
  recursion: 3,
  /** Runs that follow from one event or one start by hand. */
  chainRuns: 10_000,
  /** Open sessions of one playbook that has only a goal, past which a launch by hand asks first. */
  openSessions: 100,
  /** Model turns in one agent step, unless the step sets fewer. */
  agentTurns: 25,
  /** Tokens, in and out, in one agent step. */
  agentTokens: 500_000,
  simulationDays: 366,
};

export type Limits = typeof DEFAULT_LIMITS;
