import {
  eventPayload,
  isFinished,
  type JsonObject,
  type LoggedEvent,
  type NewEvent,
  RUN_FINISHED,
} from '@playbus/contracts';
import {
  type Cue,
  flowUser,
  Rehearsal,
  type Reply,
  type RunInput,
  type RunStart,
} from '@playbus/flow';
import { inherit } from '@playbus/policy';
import { FlowlessMachine, FlowMachine } from '../../driver/machine';
import { recordAdvance, signalToParent } from '../../driver/record-advance';
import type { Launch } from '../../launches/run-starter';
import { RUN_STARTED, type RunHeader, runsFor, withAgent } from '../../runs/run-record';
import type { Tally } from '../report/tally';
import { Stop } from '../stop';
import type { Loaded } from './catalog';
import type { Chains } from './chains';
import type { SimulatedRun } from './run';
import type { Setting } from './setting';

/** The codes with which a guardrail fails a step before it has an action. */
const BUDGETS = ['max_steps', 'max_records_per_call'];

export interface Start
  extends Omit<Launch, 'workspaceId'>, Pick<SimulatedRun, 'mocked' | 'parent'> {
  onEnd?: (run: SimulatedRun) => void;
}

interface World {
  answer(run: SimulatedRun, cue: Extract<Cue, { type: 'effect' }>): Promise<Reply>;
  emit(run: SimulatedRun, events: NewEvent[]): void;
}

/** Starts runs, and takes each as far as it goes at the virtual moment. */
export class Runs {
  readonly open = new Set<SimulatedRun>();
  /** By definition and, for a personal one, user. */
  private readonly states = new Map<string, JsonObject>();

  constructor(
    private readonly setting: Setting,
    private readonly chains: Chains,
    private readonly tally: Tally,
    private readonly world: World,
  ) {}

  /** The run takes its first effect when `drive` is called. */
  start(given: Start, loaded: Loaded): SimulatedRun {
    const { workspaceId, agenda, feed } = this.setting;
    const { id, mocked, parent, onEnd } = given;
    const header = given.header as RunHeader;
    const { flow, guardrails } = loaded.runnable;
    header.guardrails = inherit(guardrails, header.parent?.guardrails);
    header.start = this.surroundings(given, header, loaded);
    const rehearsal = flow && new Rehearsal(flow, header.start, agenda.now);
    const machine = rehearsal
      ? new FlowMachine(rehearsal.flow, rehearsal.state)
      : new FlowlessMachine({ status: 'waiting' }, header);
    const run: SimulatedRun = {
      workspaceId,
      id,
      header,
      machine,
      version: 0,
      rehearsal,
      parent,
      mocked,
      onEnd: [],
    };
    if (onEnd) run.onEnd.push(() => onEnd(run));
    this.chains.hold(header.chain.rootId);
    if (feed.wants(RUN_STARTED)) this.announce(run, RUN_STARTED);
    return run;
  }

  async drive(run: SimulatedRun): Promise<void> {
    const { agenda, pace } = this.setting;
    const { rehearsal } = run;
    if (run.ended) return;
    if (!rehearsal) return this.leaveGoalOpen(run);
    rehearsal.now = agenda.now;
    for (let cue = rehearsal.nextCue(agenda.now); cue; cue = rehearsal.nextCue(agenda.now)) {
      if (cue.type === 'effect') rehearsal.reply(cue, await this.world.answer(run, cue));
      else if (cue.type === 'question') this.tally.assume('unanswered');
      if (pace.isDue) await pace.pause();
    }
    for (const event of rehearsal.events.splice(0)) {
      if (event.type === 'failed' && BUDGETS.includes(event.code))
        this.tally.stopped('runs', event.code, event.message);
    }
    const { status, wakeAt, error } = run.machine.progress();
    if (!isFinished(status)) return this.suspend(run, wakeAt);
    run.ended = status;
    this.tally.ran(status, error);
    this.finish(run);
  }

  /** The run takes the input once what is under way now has been done. */
  send(run: SimulatedRun, input: RunInput): void {
    const { agenda } = this.setting;
    agenda.soon(() => {
      if (!run.rehearsal || run.ended) return undefined;
      run.rehearsal.now = agenda.now;
      run.rehearsal.send(input);
      return this.drive(run);
    });
  }

  signal(run: SimulatedRun, step: string, event: LoggedEvent & { mocked?: boolean }): void {
    const { agentId } = event.actor;
    if (agentId && !run.header.actor.agentId) run.header = withAgent(run.header, agentId);
    run.mocked ||= event.mocked ?? false;
    this.send(run, { type: 'signal', step, value: eventPayload(event) });
  }

  mergeState({ header }: SimulatedRun, values: JsonObject): void {
    const key = stateKey(header);
    this.states.set(key, { ...this.states.get(key), ...values });
  }

  private surroundings(given: Start, header: RunHeader, loaded: Loaded): RunStart {
    const { needs, templates, constants } = loaded;
    const { actor, target } = header;
    const userId = actor.startedBy ?? actor.userId;
    const user = needs?.user ? this.setting.findUser(userId) : undefined;
    return {
      trigger: given.trigger,
      triggeredAt: given.triggeredAt,
      variables: given.variables,
      context: { user_id: userId ?? null, selected_ids: given.selectedIds ?? [] },
      automation: {
        id: target.id,
        state: (needs?.state && this.states.get(stateKey(header))) || {},
      },
      templates,
      constants,
      user: user && flowUser(user),
    };
  }

  /** Nobody works the goal, so the run waits to the end and nothing of it need be kept. */
  private leaveGoalOpen(run: SimulatedRun): void {
    run.ended = 'waiting';
    this.tally.ran('waiting');
    this.tally.assume('goal');
    this.chains.release(run.header.chain.rootId);
  }

  private suspend(run: SimulatedRun, wakeAt: number | undefined): void {
    const { agenda, limits } = this.setting;
    if (this.open.add(run).size > limits.items)
      throw new Stop(
        `More than ${limits.items} of its runs wait at once (PLAYBUS_MAX_ITEMS). Simulate fewer days.`,
      );
    if (wakeAt === undefined || wakeAt === run.wakeAt) return;
    run.wakeAt = wakeAt;
    agenda.at(wakeAt, () => this.drive(run));
  }

  private finish(run: SimulatedRun): void {
    this.open.delete(run);
    for (const release of run.onEnd) release();
    const signal = run.parent && signalToParent(run);
    if (run.parent && signal) {
      run.parent.mocked ||= run.mocked;
      this.send(run.parent, { type: 'signal', step: signal.step, value: signal.value });
    }
    if (this.setting.feed.wants(RUN_FINISHED)) this.announce(run, RUN_FINISHED);
    this.chains.release(run.header.chain.rootId);
    // A timer that has become needless may hold on to the run for days.
    if (run.wakeAt !== undefined) Object.assign(run, { rehearsal: undefined, machine: undefined });
  }

  private announce(run: SimulatedRun, type: string): void {
    const events = recordAdvance(run, [], type === RUN_STARTED).filter((one) => one.type === type);
    run.version++;
    this.world.emit(run, events);
  }
}

function stateKey(header: RunHeader): string {
  return `${header.target.id} ${runsFor(header)}`;
}
