import { Controller } from '@nestjs/common';
import { Answers, Bus } from '@playbus/bus';
import {
  type Action,
  type AutomationLaunch,
  type Entity,
  findEntity,
  invalidField,
  type JsonObject,
  type Launched,
  type LaunchStop,
  type PlaybookLaunch,
  Refusal,
  runPlaybook,
  type Screened,
  screenLaunch,
  triggerAutomation,
} from '@playbus/contracts';
import type { Runnable } from '@playbus/flow';
import { flowRecord } from '@playbus/steps';
import { DataSource } from 'typeorm';
import { SecureParams } from '../secrets/secure-params';
import { SessionRow } from '../sessions/session.table';
import { defaultsOf, withoutSubject } from './launch-header';
import { checkSubjectKind } from './launch-rules';
import { LaunchStops } from './launch-stops';
import { launchMoment } from './launch-moment';
import { Launcher } from './launcher';
import { type Launch, sessionIdOf } from './run-starter';
import { playbookTrigger } from './trigger';

interface Ready {
  launch: Launch;
  runnable: Runnable;
}

@Controller()
export class LaunchesController {
  constructor(
    private readonly launcher: Launcher,
    private readonly params: SecureParams,
    private readonly stops: LaunchStops,
    private readonly database: DataSource,
    private readonly bus: Bus,
  ) {}

  @Answers(triggerAutomation)
  async trigger(action: Action<AutomationLaunch>): Promise<{ runId: string } | Refusal> {
    const { automation, payload = {} } = action.args;
    const started = { runId: action.key };
    if (await this.launcher.repeated(action)) return started;
    const prepared = await this.launcher.prepare(action, 'automation', automation);
    if (prepared instanceof Refusal) return prepared;
    const subject = payload.entityId ?? payload.subjectId;
    const subjectId = typeof subject === 'string' && subject.length <= 200 ? subject : undefined;
    const launch = {
      ...prepared,
      header: { ...prepared.header, subjectId },
      trigger: { payload, ...(await this.recordOf(action, subjectId)), ...starterOf(action) },
      variables: defaultsOf(
        prepared.runnable,
        await launchMoment(this.bus, prepared, prepared.runnable),
      ),
    };
    const blocked = await this.stops.blocked(launch, prepared.runnable);
    if (blocked) return new Refusal('conflict', 'verb_off', blocked.message);
    const appended = await this.launcher.launch(launch, prepared.runnable);
    return appended instanceof Refusal ? appended : started;
  }

  @Answers(screenLaunch)
  async screen(action: Action<PlaybookLaunch>): Promise<Screened | Refusal> {
    const ready = await this.admit(action);
    if (!('launch' in ready)) return ready;
    const { id: playbookId, name } = ready.launch.header.target;
    const limit = action.args.force
      ? undefined
      : await this.stops.limitReached(ready.launch, ready.runnable);
    return { status: 'ready', playbookId, name, sessionId: sessionIdOf(action.key), limit };
  }

  @Answers(runPlaybook)
  async run(action: Action<PlaybookLaunch>): Promise<Launched | Refusal> {
    const ready = await this.admit(action);
    if (!('launch' in ready)) return ready;
    const { launch, runnable } = ready;
    for (;;) {
      const appended = await this.launcher.launch(launch, runnable);
      if (appended instanceof Refusal) return appended;
      if (appended === 'committed' || (await this.launcher.repeated(action)))
        return launched(action.key);
      const open = await this.openSession(launch);
      if (open) return { status: 'reused', runId: open.runId, sessionId: open.id };
    }
  }

  /** What is to be started, or else the launch's final answer. */
  private async admit(action: Action<PlaybookLaunch>): Promise<Ready | Launched | Refusal> {
    const { workspaceId, key, cause, proposalId, args } = action;
    if (await this.launcher.repeated(action))
      return launched(key, await this.stops.recorded({ workspaceId, id: key }));
    const ready = await this.assemble(action);
    if (ready instanceof Refusal) return ready;
    const blocked = await this.stops.blocked(ready.launch, ready.runnable);
    // A step or an approval must not count as done when nothing ran.
    if (blocked && (cause || proposalId))
      return new Refusal('forbidden', 'verb_off', blocked.message);
    const insisted = args.force || proposalId || args.awaited;
    const stop = blocked ?? (insisted ? undefined : await this.stops.skipped(ready.launch));
    if (!stop) return ready;
    await this.stops.record(ready.launch, stop);
    return launched(key, stop);
  }

  private async assemble(action: Action<PlaybookLaunch>): Promise<Ready | Refusal> {
    const { playbook, params = {}, subjectId, selectedIds, goalOverride, awaited } = action.args;
    const prepared = await this.launcher.prepare(action, 'playbook', playbook);
    if (prepared instanceof Refusal) return prepared;
    const { runnable } = prepared;
    const moment = await launchMoment(this.bus, prepared, runnable);
    const given = withoutSubject(params, runnable);
    const variables = await this.params.bind(action, runnable, given, moment);
    if (variables instanceof Refusal) return variables;
    const subject = await this.findSubject(action, runnable);
    if (subject instanceof Refusal) return subject;
    const launch: Launch = {
      ...prepared,
      header: { ...prepared.header, subjectId },
      trigger: { ...playbookTrigger(variables, subjectId, subject), ...starterOf(action) },
      variables,
      selectedIds,
      goal: goalOverride,
      sharedSession: Boolean(action.cause && subjectId && !awaited && !runnable.flow),
    };
    return { launch, runnable };
  }

  /** `trigger.record`, if the id in an automation's payload is that of an entity. */
  private async recordOf({ workspaceId }: Action<unknown>, id?: string): Promise<JsonObject> {
    const entity = id && (await this.bus.ask(findEntity, { workspaceId, id }));
    return !entity || entity instanceof Refusal ? {} : { record: flowRecord(entity) };
  }

  /** An outside event's subject need not be an entity, so a step may pass on one that is not. */
  private async findSubject(
    { workspaceId, cause, args: { subjectId: id } }: Action<PlaybookLaunch>,
    runnable: Runnable,
  ): Promise<Entity | Refusal | undefined> {
    if (id === undefined) return undefined;
    if (id.length > 200)
      return invalidField('subjectId', 'invalid_field', 'subjectId is over 200 characters.');
    const entity = await this.bus.ask(findEntity, { workspaceId, id });
    if (entity instanceof Refusal) return cause && !runnable.subjectKind ? undefined : entity;
    return checkSubjectKind(runnable, entity, `"${entity.title}"`) ?? entity;
  }

  private openSession({ header }: Launch): Promise<SessionRow | null> {
    return this.database.manager.findOneBy(SessionRow, {
      playbookId: header.target.id,
      subjectEntityId: header.subjectId,
      shared: true,
      status: 'active',
    });
  }
}

function launched(runId: string, stop?: LaunchStop): Launched {
  return stop
    ? { ...stop, runId, sessionId: null }
    : { status: 'running', runId, sessionId: sessionIdOf(runId) };
}

/** `trigger.user_id`: who started the run by hand, or the run above it. */
function starterOf({ actor }: Action<unknown>): JsonObject {
  const userId = actor.kind === 'run' ? actor.startedBy : actor.userId;
  return userId === undefined ? {} : { user_id: userId };
}
