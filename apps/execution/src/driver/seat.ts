import { type Appended, Batcher, type EventLog } from '@playbus/event-store';
import type { Effect, RunEvent, RunInput } from '@playbus/flow';
import { RUN_SWAYED, type RunRef, runOrigin, runStream, withAgent } from '../runs/run-record';
import { lineOf } from './line';
import type { Advance } from './machine';
import type { Places } from './places';
import { recordAdvance } from './record-advance';
import type { LoadedRun, RunLoader } from './run-loader';

export interface SeatContext {
  log: EventLog;
  loader: RunLoader;
  places: Places;
  /** Called for each effect once its start is committed. */
  perform(seat: Seat, run: LoadedRun, effect: Effect): void;
}

interface Sent {
  input: RunInput;
  /** The agent that caused the input. If the run takes it, what follows is that agent's doing. */
  agentId?: string;
  actionKey?: string;
}

interface Terms extends Omit<Sent, 'input'> {
  opens: boolean;
  /** Places have been set aside for it. */
  released?: boolean;
  /** Its timer or its lease ran out. */
  claimed?: boolean;
}

/**
 * One run's place in this process. It applies inputs one batch at a time and commits each batch.
 * It owns nothing: any replica may advance any run, and the stream's version picks the winner.
 */
export class Seat {
  /** Inputs and effects that are using it. */
  users = 0;
  /** Effects being performed here. */
  performing = 0;
  /** The lines that it has been let into, and with how many calls at once. */
  private readonly admitted = new Map<string, number>();
  private readonly inputs = Batcher.mapping<Sent, boolean>((batch) => this.apply(batch), {
    capacity: 1000,
    // A commit carries at most one action key, so an action closes its batch.
    weigh: ({ actionKey }) => (actionKey ? 1000 : 1),
  });

  constructor(
    readonly ref: RunRef,
    private readonly context: SeatContext,
    public run?: LoadedRun,
  ) {}

  /** Resolves, once committed, with whether the input changed anything. */
  send(sent: Sent): Promise<boolean> {
    return this.inputs.add(sent);
  }

  /** Commits a start or a retry. */
  open(run: LoadedRun, advance: Advance, actionKey?: string): Promise<Appended> {
    return this.commit(run, advance, { opens: true, actionKey });
  }

  private async apply(batch: Sent[]): Promise<boolean[]> {
    const inputs = batch.map(({ input }) => input);
    for (;;) {
      const run = await this.current(inputs);
      if (!run) return inputs.map(() => false);
      // A retry was committed here while this state was being read.
      if (this.run && this.run.version > run.version) continue;
      // Until the commit, the state is ahead of the log.
      this.run = undefined;
      const advances = inputs.map((input): Advance => {
        const alive =
          input.type === 'recover' && this.performing >= run.machine.progress().inFlight;
        return alive ? { events: [], effects: [] } : run.machine.advance(input);
      });
      const events = advances.flatMap((advance) => advance.events);
      const effects = advances.flatMap((advance) => advance.effects);
      const changed = advances.map((advance) => advance.events.length > 0);
      if (events.length === 0) {
        this.run = run;
        return changed;
      }
      const actionKey = changed.at(-1) ? batch.at(-1)?.actionKey : undefined;
      const agentId = batch.find((sent, index) => sent.agentId && changed[index])?.agentId;
      const released = inputs.some(({ type }, index) => type === 'release' && changed[index]);
      const claimed = inputs.some(({ type }) => type === 'tick' || type === 'recover');
      const terms = { opens: false, actionKey, agentId, released, claimed };
      const appended = await this.commit(run, { events, effects }, terms);
      if (appended === 'committed') return changed;
    }
  }

  private async current(inputs: RunInput[]): Promise<LoadedRun | undefined> {
    const { loader } = this.context;
    if (!this.run) return loader.load(this.ref);
    // A stale state knows its own attempts, and its commit conflicts. Other inputs it might ignore.
    return inputs.every(({ type }) => type === 'outcome') ? this.run : loader.catchUp(this.run);
  }

  /** A run that gets no place for its calls is committed as held, and leaves memory. */
  private async commit(run: LoadedRun, advance: Advance, terms: Terms): Promise<Appended> {
    const [first] = advance.effects;
    const calls = advance.effects.length;
    // With a call in flight, here or elsewhere, the run is in memory anyway.
    if (!first || run.machine.progress().inFlight !== calls) return this.write(run, advance, terms);
    const line = lineOf(run, first);
    // A run that goes on in the same line keeps its place, or a loop would queue for every item.
    if (terms.released) this.admitted.set(line, calls);
    if (calls <= (this.admitted.get(line) ?? 0)) return this.write(run, advance, terms);
    const leave = await this.context.places.ask(line, calls, terms.claimed);
    if (leave) {
      this.admitted.set(line, calls);
      return this.write(run, advance, terms).finally(leave);
    }
    const held: RunEvent = { type: 'held', at: Date.now(), line, calls };
    run.machine.fold(held);
    return this.write(run, { events: [...advance.events, held], effects: [] }, terms);
  }

  private async write(
    run: LoadedRun,
    { events, effects }: Advance,
    { opens, actionKey, agentId }: Terms,
  ): Promise<Appended> {
    const recorded = recordAdvance(run, events, opens);
    if (agentId && !run.header.actor.agentId) {
      run.header = withAgent(run.header, agentId);
      const version = run.version + recorded.length + 1;
      recorded.push({ stream: runStream(run.id), version, type: RUN_SWAYED });
    }
    const { workspaceId, actor, cause } = runOrigin(run, run.header);
    const appended = await this.context.log.append({
      workspaceId,
      actor,
      cause,
      actionKey,
      events: recorded,
    });
    if (appended === 'conflict') return appended;
    run.version += recorded.length;
    this.run = run;
    for (const effect of effects) this.context.perform(this, run, effect);
    return appended;
  }
}
