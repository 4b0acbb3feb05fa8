import {
  type ActiveTrigger,
  type LoggedEvent,
  type NewEvent,
  type RecordChange,
  Refusal,
  type SimulationFigures,
} from '@playbus/contracts';
import { checkDefinition, type Reply } from '@playbus/flow';
import { runOrigin } from '../../runs/run-record';
import type { Variant } from '../plan';
import { EntitiesThen } from '../records/entities-then';
import { LinksThen } from '../records/links-then';
import { RecordVerbs } from '../records/record-verbs';
import type { Tally } from '../report/tally';
import { Stop } from '../stop';
import { type PastEvent, TRIGGER_SET } from '../time/past-events';
import { Catalog } from './catalog';
import type { Chains } from './chains';
import { Effects } from './effects';
import { EventWaits } from './event-waits';
import { Fires } from './fires';
import { Judgements } from './judgements';
import { Launches } from './launches';
import type { SimulatedRun } from './run';
import { Runs } from './runs';
import type { Setting } from './setting';

/** One version of a definition, in a world of its own. */
export class Simulator {
  private readonly entities: EntitiesThen;
  private readonly links: LinksThen;
  private readonly waits: EventWaits;
  private readonly runs: Runs;
  private effects!: Effects;
  private fires!: Fires;

  constructor(
    private readonly setting: Setting,
    private readonly chains: Chains,
    readonly tally: Tally,
  ) {
    this.entities = new EntitiesThen(setting);
    this.links = new LinksThen(setting);
    this.waits = new EventWaits(setting);
    this.runs = new Runs(setting, chains, tally, {
      answer: (run, cue): Promise<Reply> => this.effects.answer(run, cue),
      emit: this.emit,
    });
  }

  /** Switches the version on, at the start of the period. `userIds` are for a personal one. */
  async begin(variant: Variant, userIds: string[]): Promise<void> {
    const { setting, entities, links, waits, runs, chains, tally, emit } = this;
    const { target, document } = variant;
    const catalog = new Catalog(setting, variant);
    const loaded = await catalog.find(target.kind, target.id);
    if (loaded instanceof Refusal) throw new Stop(loaded.message);
    const judgements = new Judgements(setting, entities);
    const launches = new Launches(setting, catalog, entities, chains, runs, tally);
    const records = new RecordVerbs(setting, entities, links);
    const world = {
      catalog,
      entities,
      judgements,
      launches,
      records,
      chains,
      runs,
      waits,
      tally,
      emit,
    };
    const { maxRecursion, guardrails } = loaded.runnable;
    const users = guardrails?.scope === 'personal' ? userIds : [undefined];
    const triggers = checkDefinition(target.kind, document, setting.limits)
      .triggers.filter((trigger) => trigger.type !== 'manual')
      .flatMap((trigger, index) =>
        users.map((userId): ActiveTrigger => {
          return { ...trigger, id: `simulated ${index} ${userId}`, userId, maxRecursion };
        }),
      );
    this.effects = new Effects(setting, world);
    this.fires = new Fires(setting, world, loaded, triggers);
  }

  /** Takes the next event of the real past. */
  meet(event: PastEvent): void {
    const isEntity = event.stream.startsWith('entity:');
    if (event.superseded) {
      if (isEntity) this.entities.undo(event.detail as RecordChange);
      else this.links.undo(event);
      return;
    }
    const told = isEntity ? this.entities.retell(event) : event;
    if (told) this.offer(told);
  }

  figures(): SimulationFigures {
    const open = [...this.runs.open].map(({ machine }) => machine.progress().status);
    return this.tally.figures(open, this.fires.lanes.waiting);
  }

  private readonly emit = (run: SimulatedRun, events: NewEvent[]): void => {
    const { agenda, feed } = this.setting;
    for (const event of events) {
      if (!event.data || !feed.wants(event.type)) continue;
      const place = { position: 0, time: agenda.time, triggerSet: TRIGGER_SET };
      const origin = runOrigin(run, run.header);
      this.offer({ ...event, detail: event.detail, ...origin, ...place, mocked: run.mocked });
    }
  };

  private offer(event: LoggedEvent & { mocked?: boolean }): void {
    this.waits.offer(event);
    this.fires.offer(event);
  }
}
