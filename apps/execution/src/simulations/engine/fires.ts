import {
  type ActiveTrigger,
  type Json,
  type LoggedEvent,
  Refusal,
  type RunRequest,
  type RunStatus,
  type Worker,
} from '@playbus/contracts';
import { bind, type Expression, parseExpression } from '@playbus/expressions';
import {
  aboutAllRecords,
  type Gate,
  requestRun,
  submit,
  tickFires,
  TriggerHistory,
} from '@playbus/firing';
import { eventTrigger } from '@playbus/flow';
import { firesAfter } from '@playbus/triggers';
import { firedActor } from '../../launches/launch-header';
import { workerIntent } from '../../launches/worker-intent';
import type { EntitiesThen } from '../records/entities-then';
import type { Tally } from '../report/tally';
import { TRIGGER_SET } from '../time/past-events';
import type { Loaded } from './catalog';
import type { Chains } from './chains';
import type { Judgements } from './judgements';
import { Lanes } from './lanes';
import type { Launches } from './launches';
import type { Runs, Start } from './runs';
import type { Setting } from './setting';

/** `mocked`: its event came after a made-up result. */
type Fire = RunRequest & { mocked?: boolean; placed?: boolean };

interface World {
  entities: EntitiesThen;
  judgements: Judgements;
  launches: Launches;
  chains: Chains;
  runs: Runs;
  tally: Tally;
}

function settingOf(gate: Gate): string {
  return gate.kind === 'concurrency' ? 'overlap' : gate.kind;
}

/** From an event or a tick to the start of a run, by the rules that triggering applies. */
export class Fires {
  readonly lanes: Lanes;
  private readonly history = new TriggerHistory();
  /** The `count` workers that have had enough records since they last fired. */
  private readonly sated = new Set<string>();

  constructor(
    private readonly setting: Setting,
    private readonly world: World,
    private readonly loaded: Loaded,
    triggers: ActiveTrigger[],
  ) {
    this.lanes = new Lanes(setting, {
      through: (fire, gate): void => setting.agenda.soon(() => this.begin(fire, gate)),
      joined: ({ chain }, { reason }): void => {
        world.tally.stopped('runs', 'debounce', reason);
        world.chains.release(chain.rootId);
      },
    });
    const change = { target: loaded.target, status: 'active', triggers } as const;
    this.history.apply(TRIGGER_SET, change, setting.since);
    for (const trigger of triggers.filter(({ worker }) => worker?.enabled !== false)) {
      if (trigger.schedule) this.schedule(trigger);
      else setting.feed.want(trigger.eventPattern);
    }
  }

  offer(event: LoggedEvent & { mocked?: boolean }): void {
    const { agenda, limits } = this.setting;
    for (const span of this.history.match(event)) {
      const { trigger } = span;
      const fire: Fire = requestRun(event, span, limits.recursion);
      fire.agentId = event.actor.agentId;
      fire.mocked = event.mocked;
      this.world.chains.hold(fire.chain.rootId);
      const count = trigger.worker?.count;
      if (count) agenda.soon(() => this.count(fire, trigger, count));
      else this.submit(fire, trigger);
    }
  }

  private schedule(trigger: ActiveTrigger): void {
    const { agenda, findUser } = this.setting;
    const { cron = '', timezone: written } = trigger.schedule ?? {};
    const timezone = written ?? findUser(trigger.userId)?.timezone ?? 'UTC';
    const ticking = { trigger, target: this.loaded.target, timezone, active: true };
    const ticks = firesAfter({ cron, timezone }, agenda.now);
    const next = (): void => {
      const { value: at } = ticks.next();
      if (at === undefined) return;
      agenda.at(at, () => {
        for (const fire of tickFires(ticking, { run: [at], missed: [] })) {
          this.world.chains.hold((fire.detail as Fire).chain.rootId);
          this.world.tally.fired(false);
          this.lanes.enter(fire);
        }
        next();
      });
    };
    next();
  }

  private async count(
    fire: Fire,
    trigger: ActiveTrigger,
    { kind, condition, min }: NonNullable<Worker['count']>,
  ): Promise<void> {
    const scope = { lookup: (): undefined => undefined, now: this.setting.agenda.now };
    const filter = bind(parseExpression(condition) as Expression, scope) as unknown as Json;
    const found = await this.world.entities.query({ kind, filter });
    const enough = found instanceof Refusal || found.length >= min;
    const isNews = enough && !this.sated.has(trigger.id);
    if (enough) this.sated.add(trigger.id);
    else this.sated.delete(trigger.id);
    if (!isNews) return this.world.chains.release(fire.chain.rootId);
    const reached =
      found instanceof Refusal
        ? { failure: found.message }
        : { selectedIds: found.map(({ id }) => id) };
    this.submit(aboutAllRecords(fire, reached), trigger);
  }

  private submit(fire: Fire, trigger: ActiveTrigger): void {
    const { chains, tally } = this.world;
    tally.fired(fire.mocked ?? false);
    const guardrail = fire.stoppedBy ? 'max_recursion' : 'max_chain_runs';
    if (fire.chain.depth > 1) fire.stoppedBy ??= chains.admit(fire.chain.rootId);
    if (fire.stoppedBy) tally.stopped('runs', guardrail, fire.stoppedBy);
    this.lanes.enter(submit(fire, trigger, 0));
  }

  private async begin(fire: Fire, gate?: Gate): Promise<void> {
    const { runs, launches, tally, chains } = this.world;
    const { runId: id, target, chain, eventId, payload, params, worker } = fire;
    if (fire.failure) return this.refuse(fire, 'failed', fire.failure);
    if (gate) tally.stopped('runs', settingOf(gate), gate.reason);
    if (fire.stoppedBy) return this.refuse(fire, 'skipped');
    const start: Start = {
      id,
      header: { target, actor: firedActor(fire), chain, eventId },
      trigger: eventTrigger(payload, fire.record),
      selectedIds: fire.selectedIds,
      triggeredAt: Date.parse(payload.timestamp as string),
      mocked: fire.mocked ?? false,
      onEnd: fire.placed ? (): void => this.lanes.leave(fire) : undefined,
    };
    if (fire.events) start.trigger.events = fire.events;
    const { runnable } = this.loaded;
    if (params || runnable.inputs.length > 0) {
      const variables = launches.bind(start.header, runnable, params ?? {});
      if (variables instanceof Refusal) return this.refuse(fire, 'failed', variables.message);
      start.variables = variables;
    }
    const blocked = launches.blocked(start.header, this.loaded);
    if (blocked) {
      tally.stopped('runs', 'verb_off', blocked.message);
      return this.refuse(fire, 'blocked_by_policy');
    }
    if (worker?.mode === 'propose') return this.propose(fire, start, worker);
    const run = runs.start(start, this.loaded);
    chains.release(chain.rootId);
    return runs.drive(run);
  }

  /** A worker's launch is a request for approval, and then a run. */
  private async propose(fire: Fire, start: Start, worker: Worker): Promise<void> {
    const { judgements, launches, tally } = this.world;
    const { workspaceId } = this.setting;
    const { runId: key, chain, userId } = fire;
    const { mocked, header } = start;
    header.subjectId = (fire.payload.subjectId as string | null) ?? undefined;
    header.guardrails = userId ? { scope: 'personal' } : undefined;
    const intent = workerIntent({ ...start, workspaceId }, fire, worker);
    intent.cause = { runId: key, ...chain };
    const { actor, args } = intent;
    const action = { workspaceId, actor, key, args };
    const nodeId = worker.key;
    const judgement = await judgements.on(intent, false);
    const call = { nodeId, verb: intent.verb, args: args as unknown as Json, mocked: false };
    const act = { intent, judgement, mocked, call: { ...call, outcome: 'drafted' as const } };
    tally.record({ ...act, earlier: () => [], reasoning: () => ({}) });
    if (judgement.decision === 'deny') return this.refuse(fire, 'skipped');
    const launched = await launches.playbook({ ...action, proposalId: key, chain, mocked });
    if (launched instanceof Refusal) tally.ran('failed', launched.message);
    this.letGo(fire);
  }

  private refuse(fire: Fire, status: RunStatus, error?: string): void {
    this.world.tally.ran(status, error);
    this.letGo(fire);
  }

  private letGo(fire: Fire): void {
    this.lanes.leave(fire);
    this.world.chains.release(fire.chain.rootId);
  }
}
