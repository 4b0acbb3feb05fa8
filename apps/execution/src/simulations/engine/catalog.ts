import {
  type JsonObject,
  type Launchable,
  type LaunchStop,
  type MessageTemplate,
  readConstants,
  readTemplates,
  readVerbs,
  readVersions,
  Refusal,
  resolveTarget,
  type RunnableKind,
  type VerbCall,
  type VerbSpec,
} from '@playbus/contracts';
import { derivedId } from '@playbus/event-store';
import {
  type Flow,
  loadRunnable,
  nameKey,
  namesOf,
  needsWith,
  type Runnable,
  type RunStart,
} from '@playbus/flow';
import { isBuiltInVerb, resolveCall } from '@playbus/steps';
import { LRUCache } from 'lru-cache';
import { verbsAreMissing } from '../../launches/launch-rules';
import type { Variant } from '../plan';
import type { Setting } from './setting';

/** A definition, with what its flow reads of the workspace. */
export interface Loaded extends Launchable, Pick<RunStart, 'templates' | 'constants'> {
  runnable: Runnable;
  needs?: Flow['needs'];
  /** It names a verb that the workspace lacks, or has not enabled. */
  stop?: LaunchStop;
}

function isCalled(document: JsonObject, reference: string): boolean {
  return namesOf(document).some((name) => nameKey(name) === nameKey(reference));
}

/** Finds definitions: the simulated one, then the rest of its file, then today's in the workspace. */
export class Catalog {
  private readonly known = new LRUCache<string, Loaded | Refusal>({ max: 1000 });
  private readonly specs = new Map<string, VerbSpec | undefined>();

  constructor(
    private readonly setting: Setting,
    private readonly variant: Variant,
  ) {}

  async find(kind: RunnableKind, reference: string): Promise<Loaded | Refusal> {
    const key = `${kind} ${reference}`;
    const loaded = this.known.get(key) ?? (await this.resolve(kind, reference));
    this.known.set(key, loaded);
    return loaded;
  }

  /** The action that a verb's name comes to. */
  async action(call: VerbCall): Promise<ReturnType<typeof resolveCall>> {
    const spec = isBuiltInVerb(call.verb) ? undefined : await this.spec(call.verb);
    return resolveCall(call, spec ? [spec] : [], this.setting.agenda.now);
  }

  private async spec(name: string): Promise<VerbSpec | undefined> {
    const { bus, workspaceId } = this.setting;
    if (!this.specs.has(name))
      this.specs.set(name, (await bus.expect(readVerbs, { workspaceId, names: [name] }))[0]);
    return this.specs.get(name);
  }

  private async resolve(kind: RunnableKind, reference: string): Promise<Loaded | Refusal> {
    const { bus, workspaceId } = this.setting;
    const { target: own, document, siblings } = this.variant;
    const active = { status: 'active', automatic: true } as const;
    if (kind === own.kind && (reference === own.id || isCalled(document, reference)))
      return this.load({ ...active, target: own }, document);
    const saved = await bus.ask(resolveTarget, { workspaceId, kind, reference });
    const sibling = siblings.find((one) => one.kind === kind && isCalled(one.document, reference));
    if (sibling) {
      const name = sibling.document.name as string;
      const id = saved instanceof Refusal ? derivedId('unsaved', kind, name) : saved.target.id;
      return this.load({ ...active, target: { ...own, kind, id, name } }, sibling.document);
    }
    if (saved instanceof Refusal) return saved;
    const { id, version } = saved.target;
    const [found] = await bus.expect(readVersions, { versions: [{ workspaceId, id, version }] });
    return this.load(saved, found ?? {});
  }

  private async load(launchable: Launchable, document: JsonObject): Promise<Loaded | Refusal> {
    const { bus, workspaceId, limits } = this.setting;
    const runnable = loadRunnable(launchable.target.kind, document, limits);
    if (runnable instanceof Refusal) return runnable;
    const { needsVerbs: names } = runnable;
    const stop = verbsAreMissing(names, await Promise.all(names.map((name) => this.spec(name))));
    if (!runnable.flow) return { ...launchable, runnable, stop };
    const templates = await this.templates(runnable.flow.needs.templates);
    const needs = needsWith(runnable.flow.needs, templates);
    const saved = await bus.expect(readConstants, { workspaceId, names: needs.constants });
    const constants = this.variant.siblings
      .filter(({ kind }) => kind === 'constants')
      .reduce((all, one) => ({ ...all, ...(one.document.values as JsonObject) }), saved);
    return { ...launchable, runnable, stop, needs, templates, constants };
  }

  private async templates(names: string[]): Promise<Record<string, MessageTemplate>> {
    const { bus, workspaceId } = this.setting;
    const inFile = this.variant.siblings.filter(({ kind }) => kind === 'template');
    const own = names.flatMap((name) =>
      inFile.filter(({ document }) => isCalled(document, name)).map((one) => [name, one.document]),
    );
    return {
      ...(await bus.expect(readTemplates, { workspaceId, names })),
      ...(Object.fromEntries(own) as Record<string, MessageTemplate>),
    };
  }
}
