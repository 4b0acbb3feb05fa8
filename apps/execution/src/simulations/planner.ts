import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import {
  DAY_MS,
  type FileProblem,
  getVersion,
  hasErrors,
  invalid,
  invalidField,
  type JsonObject,
  type Problem,
  previewFiles,
  readOptIns,
  Refusal,
  resolveTarget,
  type RunnableKind,
  type SimulationWish,
  type Target,
  type User,
  type Viewer,
} from '@playbus/contracts';
import { derivedId } from '@playbus/event-store';
import { checkDefinition, nameKey, namesOf, readDefinitionFile, splitFields } from '@playbus/flow';
import { Settings } from '@playbus/service';
import { IANAZone } from 'luxon';
import type { Plan, Variant } from './plan';

const DEFAULT_DAYS = 30;

type Planned = Variant & { problems: Problem[] };
type Entry = { kind: RunnableKind; document: JsonObject };

function warning(code: string, message: string): Problem {
  return { severity: 'warning', code, message };
}

/** Turns a wish into a plan, or says what is wrong with it. */
@Injectable()
export class Planner {
  constructor(
    private readonly bus: Bus,
    private readonly settings: Settings,
  ) {}

  async plan(viewer: Viewer, user: User, wish: SimulationWish): Promise<Plan | Refusal> {
    const period = this.periodOf(wish, user);
    if (period instanceof Refusal) return period;
    const planned = await this.variantOf(viewer, user, wish);
    if (planned instanceof Refusal) return planned;
    const { problems, ...variant } = planned;
    const baseline = await this.baselineOf(viewer, variant, wish);
    if (baseline instanceof Refusal) return baseline;
    const { kind } = variant.target;
    const { triggers, runnable } = checkDefinition(kind, variant.document, this.settings.limits);
    if (!this.isAutomatic({ kind, document: variant.document }))
      problems.push(
        warning(
          'no_automatic_trigger',
          `No event or schedule starts this ${kind}, so it never fires.`,
        ),
      );
    if (triggers.some((trigger) => 'worker' in trigger && trigger.worker?.enabled === false))
      problems.push(warning('worker_off', 'A worker that is switched off does not fire.'));
    const optedIn = await this.optedIn(viewer, user, variant);
    if (runnable.guardrails?.scope === 'personal' && optedIn.length === 0)
      problems.push(
        warning('personal', `It is personal, and is simulated for ${user.handle} alone.`),
      );
    const userIds = optedIn.length > 0 ? optedIn : [user.id];
    return { ...period, variant, baseline, userIds, mocks: wish.mocks ?? {}, problems };
  }

  private periodOf(
    { days = DEFAULT_DAYS, until, timezone }: SimulationWish,
    user: User,
  ): Pick<Plan, 'days' | 'since' | 'until' | 'timezone'> | Refusal {
    const most = this.settings.limits.simulationDays;
    if (days > most)
      return invalidField(
        'days',
        'too_many_days',
        `days may be ${most} at most (PLAYBUS_MAX_SIMULATION_DAYS).`,
      );
    if (timezone !== undefined && !IANAZone.isValidZone(timezone))
      return invalidField(
        'timezone',
        'unknown_timezone',
        'timezone must be an IANA name, such as Europe/Lisbon.',
      );
    const end = Math.min(until ? Date.parse(until) : Infinity, Date.now());
    const [first, last] = [end - days * DAY_MS, end].map((at) => new Date(at).toISOString());
    return {
      days,
      since: first as string,
      until: last as string,
      timezone: timezone ?? user.timezone,
    };
  }

  private async variantOf(
    viewer: Viewer,
    user: User,
    wish: SimulationWish,
  ): Promise<Planned | Refusal> {
    const { source, playbookId, automationId, version } = wish;
    if ([source, playbookId, automationId].filter((one) => one !== undefined).length !== 1)
      return invalidField(
        'source',
        'invalid_field',
        'Give exactly one of source, playbookId and automationId.',
      );
    if (source !== undefined && version !== undefined)
      return invalidField(
        'version',
        'invalid_field',
        'version goes with playbookId or automationId.',
      );
    if (source !== undefined) return this.fromSource(viewer, user, { ...wish, source });
    const kind = playbookId === undefined ? 'automation' : 'playbook';
    const reference = playbookId ?? automationId ?? '';
    const found = await this.bus.ask(resolveTarget, {
      workspaceId: viewer.workspaceId,
      kind,
      reference,
    });
    return found instanceof Refusal ? found : this.saved(viewer, found.target, version);
  }

  private async saved(
    { workspaceId }: Viewer,
    current: Target,
    version = current.version,
  ): Promise<Planned | Refusal> {
    const { kind, id } = current;
    const found = await this.bus.ask(getVersion, { workspaceId, kind, reference: id, version });
    if (found instanceof Refusal) return found;
    const { document, savedBy: ownerId } = found;
    const { problems, runnable } = checkDefinition(kind, document, this.settings.limits);
    if (hasErrors(problems)) return invalid('invalid_definition', problems);
    const { name } = runnable;
    const target = version === current.version ? current : { kind, id, name, version, ownerId };
    return { definition: { kind, id, name, version }, target, document, siblings: [], problems };
  }

  /** As it would be if this caller applied the file. */
  private async fromSource(
    { workspaceId, actor: { agentId } }: Viewer,
    { id: ownerId }: User,
    { source, fileName, name: wanted }: SimulationWish & { source: string },
  ): Promise<Planned | Refusal> {
    const file = { name: fileName ?? 'untitled', source };
    const preview = await this.bus.ask(previewFiles, {
      workspaceId,
      files: [file],
      byAgent: false,
    });
    if (preview instanceof Refusal) return preview;
    const problems = preview.problems.map((one): FileProblem => ({ ...one, file: fileName }));
    if (hasErrors(problems)) return invalid('invalid_definition', problems);
    const { entries } = readDefinitionFile(file, this.settings.limits);
    const all = entries.map(({ kind, fields }) => splitFields(kind, fields));
    const chosen = this.choose(all, wanted);
    if (chosen instanceof Refusal) return chosen;
    const { kind, document } = chosen;
    const name = document.name as string;
    const savedId =
      preview.results.find((one) => one.kind === kind && one.name === name)?.id ?? null;
    const id = savedId ?? derivedId('unsaved', kind, name);
    return {
      definition: { kind, id: savedId, name, version: null },
      target: { kind, id, name, version: 0, ownerId, agentId },
      document,
      siblings: all.filter((one) => one !== chosen),
      problems,
    };
  }

  private choose(all: Variant['siblings'], wanted?: string): Entry | Refusal {
    const runnable = all.filter(
      (one): one is Entry => one.kind === 'playbook' || one.kind === 'automation',
    );
    const automatic = runnable.filter((one) => this.isAutomatic(one));
    const named = runnable.filter(({ document }) =>
      namesOf(document).some((name) => nameKey(name) === nameKey(wanted ?? '')),
    );
    const [first, second] = wanted ? named : automatic.length > 0 ? automatic : runnable;
    if (first && !second) return first;
    if (runnable.length === 0)
      return invalidField(
        'source',
        'nothing_to_simulate',
        'The source holds no playbook or automation.',
      );
    const names = runnable.slice(0, 10).map(({ document }) => `"${document.name as string}"`);
    return invalidField('name', 'choose_definition', `Give as name one of: ${names.join(', ')}.`);
  }

  private isAutomatic({ kind, document }: Entry): boolean {
    const { triggers } = checkDefinition(kind, document, this.settings.limits);
    return triggers.some(({ type }) => type !== 'manual');
  }

  private async baselineOf(
    viewer: Viewer,
    { definition: { kind, id, name, version } }: Variant,
    { compare, compareVersion }: SimulationWish,
  ): Promise<Variant | Refusal | undefined> {
    if (!compare && compareVersion === undefined) return undefined;
    const refuse = (why: string): Refusal =>
      invalidField('compare', 'nothing_to_compare', `There is nothing to compare with: ${why}.`);
    if (id === null) return refuse(`no ${kind} "${name}" has been saved`);
    if (version === 1 && compareVersion === undefined) return refuse('this is the first version');
    const { workspaceId } = viewer;
    const { target } = await this.bus.expect(resolveTarget, { workspaceId, kind, reference: id });
    return this.saved(
      viewer,
      target,
      compareVersion ?? (version === null ? undefined : version - 1),
    );
  }

  /** Only an admin may know who has opted in, or see what runs for them. */
  private async optedIn({ workspaceId }: Viewer, user: User, variant: Variant): Promise<string[]> {
    const { kind, id: reference } = variant.definition;
    if (user.role !== 'admin' || reference === null) return [];
    const optIns = await this.bus.expect(readOptIns, { workspaceId, kind, reference, all: true });
    return optIns.userIds ?? [];
  }
}
