import type { Moment } from '@playbus/answers';
import {
  type Action,
  type AutomationLaunch,
  type Entity,
  type JsonObject,
  type Launched,
  type LaunchStop,
  MASK,
  notFound,
  type PlaybookLaunch,
  Refusal,
  type RunnableKind,
} from '@playbus/contracts';
import { bindParams, flowRecord, type Runnable } from '@playbus/flow';
import { isOff } from '@playbus/policy';
import { asParent, defaultsOf, launchedActor, withoutSubject } from '../../launches/launch-header';
import {
  checkLaunchable,
  checkNesting,
  checkRecentFailure,
  checkSubjectKind,
  verbsAreOff,
} from '../../launches/launch-rules';
import { sessionIdOf } from '../../launches/run-starter';
import { playbookTrigger } from '../../launches/trigger';
import type { EntitiesThen } from '../records/entities-then';
import type { Tally } from '../report/tally';
import type { Catalog, Loaded } from './catalog';
import type { Chains } from './chains';
import type { SimulatedRun } from './run';
import type { Runs, Start } from './runs';
import type { Setting } from './setting';

/** A step's launch, or without `parent` a worker's that has been approved. */
export interface Launching<Args> extends Action<Args> {
  parent?: SimulatedRun;
  stepKey?: string;
  chain: Start['header']['chain'];
  mocked: boolean;
}

type Prepared = { loaded: Loaded; start: Omit<Start, 'trigger'> };

/** Starts the runs that steps and approved workers ask for. */
export class Launches {
  /** By playbook and subject: the open session of a goal, and a last run that failed. */
  private readonly sessions = new Map<string, string>();
  private readonly failures = new Map<string, Parameters<typeof checkRecentFailure>[0]>();

  constructor(
    private readonly setting: Setting,
    private readonly catalog: Catalog,
    private readonly entities: EntitiesThen,
    private readonly chains: Chains,
    private readonly runs: Runs,
    private readonly tally: Tally,
  ) {}

  /** Nothing starts without its verbs, nor a playbook if a rule has turned one of them off. */
  blocked({ target, actor }: Start['header'], { runnable, stop }: Loaded): LaunchStop | undefined {
    const { rules } = this.setting;
    if (stop || target.kind !== 'playbook' || rules.length === 0) return stop;
    const step = { definitionId: target.id };
    return verbsAreOff(runnable.verbs.filter((verb) => isOff({ verb, actor, step }, rules)));
  }

  /** No secure value is ever read: each that is given stands as its mask. */
  bind(header: Start['header'], { inputs }: Runnable, given: JsonObject): JsonObject | Refusal {
    const secure = inputs.filter((one) => one.secure && given[one.name] === MASK);
    const open = Object.entries(given).filter(([key]) => !secure.some(({ name }) => name === key));
    const bound = bindParams(
      { inputs: inputs.filter((one) => !secure.includes(one)) },
      Object.fromEntries(open),
      this.momentOf(header),
    );
    if (bound instanceof Refusal) return bound;
    return { ...bound, ...Object.fromEntries(secure.map(({ name }) => [name, MASK])) };
  }

  async automation(action: Launching<AutomationLaunch>): Promise<{ runId: string } | Refusal> {
    const { automation, payload = {} } = action.args;
    const prepared = await this.prepare(action, 'automation', automation);
    if (prepared instanceof Refusal) return prepared;
    const { start, loaded } = prepared;
    if (loaded.stop) return new Refusal('conflict', 'verb_off', loaded.stop.message);
    const subject = payload.entityId ?? payload.subjectId;
    const record = typeof subject === 'string' ? await this.entities.find(subject) : undefined;
    const variables = defaultsOf(loaded.runnable, this.momentOf(start.header));
    const trigger = { payload, ...(record && { record: flowRecord(record) }) };
    return this.launch(action, { ...start, variables, trigger }, loaded) ?? { runId: action.key };
  }

  async playbook(action: Launching<PlaybookLaunch>): Promise<Launched | Refusal> {
    const { key: runId, args, parent, proposalId } = action;
    const { playbook, params = {}, subjectId, selectedIds, awaited } = args;
    const prepared = await this.prepare(action, 'playbook', playbook);
    if (prepared instanceof Refusal) return prepared;
    const { start, loaded } = prepared;
    const { runnable, target } = loaded;
    const variables = this.bind(start.header, runnable, withoutSubject(params, runnable));
    if (variables instanceof Refusal) return variables;
    const subject = await this.subjectOf(action, runnable);
    if (subject instanceof Refusal) return subject;
    const blocked = this.blocked(start.header, loaded);
    if (blocked) return new Refusal('forbidden', 'verb_off', blocked.message);
    const pair = `${target.id} ${start.header.actor.privateTo} ${subjectId}`;
    const failure =
      subjectId === undefined || awaited || proposalId ? null : this.failures.get(pair);
    const stop = failure && checkRecentFailure(failure, target.version, this.setting.agenda.now);
    if (stop) {
      this.tally.ran('skipped');
      return { ...stop, runId, sessionId: null };
    }
    if (parent && subjectId && !awaited && !runnable.flow && !start.header.actor.privateTo) {
      const open = this.sessions.get(pair);
      if (open) return { status: 'reused', runId: open, sessionId: sessionIdOf(open) };
      this.sessions.set(pair, runId);
    }
    const onEnd = ({ ended: status }: SimulatedRun): void => {
      const completedAt = new Date(this.setting.agenda.now);
      if (status !== 'failed' || subjectId === undefined) this.failures.delete(pair);
      else this.failures.set(pair, { id: runId, status, version: target.version, completedAt });
    };
    const trigger = playbookTrigger(variables, subjectId, subject);
    return (
      this.launch(action, { ...start, trigger, variables, selectedIds, onEnd }, loaded) ?? {
        status: 'running',
        runId,
        sessionId: sessionIdOf(runId),
      }
    );
  }

  private momentOf({ actor }: Start['header']): Moment {
    const { agenda, findUser } = this.setting;
    const timezone = findUser(actor.startedBy ?? actor.userId)?.timezone ?? 'UTC';
    return { now: agenda.now, timezone };
  }

  private async prepare(
    { key, actor, args, parent, stepKey, chain, mocked }: Launching<{ awaited?: boolean }>,
    kind: RunnableKind,
    reference: string,
  ): Promise<Prepared | Refusal> {
    const loaded = await this.catalog.find(kind, reference);
    if (loaded instanceof Refusal) return loaded;
    const { target, runnable } = loaded;
    const above = parent && asParent(parent.id, parent.header, args.awaited ? stepKey : undefined);
    const refusal =
      checkLaunchable(loaded, undefined) ??
      (above && checkNesting(loaded, above.callers, runnable.maxRecursion));
    if (refusal) return refusal;
    const header = { target, actor: launchedActor(actor, target, runnable), chain, parent: above };
    return {
      loaded,
      start: { id: key, header, mocked, parent: args.awaited ? parent : undefined },
    };
  }

  private async subjectOf(
    { parent, args: { subjectId: id } }: Launching<PlaybookLaunch>,
    runnable: Runnable,
  ): Promise<Entity | Refusal | undefined> {
    if (id === undefined) return undefined;
    const entity = await this.entities.find(id);
    if (!entity) return parent && !runnable.subjectKind ? undefined : notFound('entity', id);
    return checkSubjectKind(runnable, entity, 'its subject') ?? entity;
  }

  private launch(action: Launching<unknown>, start: Start, loaded: Loaded): Refusal | undefined {
    const full = action.parent && this.chains.admit(action.chain.rootId);
    if (full) return new Refusal('forbidden', 'max_chain_runs', full);
    const { startedBy } = action.actor;
    if (startedBy) start.trigger.user_id = startedBy;
    const run = this.runs.start(start, loaded);
    this.setting.agenda.soon(() => this.runs.drive(run));
    return undefined;
  }
}
