import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import {
  type DefinitionKind,
  type DefinitionStatus,
  type JsonObject,
  listKinds,
  type Problem,
  type VerbInfo,
} from '@playbus/contracts';
import {
  type Checked,
  checkDefinition,
  constantNames,
  constantTaken,
  inactiveTarget,
  nameKey,
  namesOf,
  type FlowReference,
  unavailableVerb,
  unknownEntityKind,
  unknownSecret,
  unknownTarget,
  unknownWebhookSource,
  verbNamesIn,
} from '@playbus/flow';
import { Settings } from '@playbus/service';
import { builtInVerbs } from '@playbus/steps';
import { CapabilityStore } from '../capabilities/capability-store';
import { workspaceVerbs } from '../capabilities/installed';
import { SecretValues } from '../secrets/secret-values';
import { DefinitionStore } from '../store/definition-store';
import { WebhookSources } from '../webhook-sources/webhook-sources';

/** A definition as a save would leave it. */
export interface Pending {
  id: string;
  kind: DefinitionKind;
  document: JsonObject;
  status: DefinitionStatus;
}

/** Checks documents against the names in one workspace, for the span of one request. */
export class WorkspaceCheck {
  /** What the same request is about to save. It stands in front of what is stored. */
  readonly pending = new Map<string, Pending>();
  private constantSets?: Promise<Pending[]>;
  private readonly storedNames: Partial<Record<DefinitionKind, string[]>> = {};
  private storedVerbs?: Promise<VerbInfo[]>;
  private entityKinds?: Promise<string[]>;
  private secretNames?: Promise<string[]>;
  private sourceNames?: Promise<{ id: string; name: string }[]>;

  constructor(
    private readonly workspaceId: string,
    private readonly byAgent: boolean,
    private readonly tools: WorkspaceChecks,
  ) {}

  async check({ id, kind, document }: Omit<Pending, 'status'>): Promise<Checked> {
    const constants = await this.constantsOutside(id);
    const checked = checkDefinition(
      kind,
      document,
      this.tools.settings.limits,
      {
        names: [...constants.keys()],
        complete: true,
      },
      this.byAgent,
      document.steps ? (await this.verbs()).map(({ name }) => name) : [],
    );
    const problems = [...checked.problems];
    for (const name of kind === 'constants' ? constantNames(document) : []) {
      const holder = constants.get(name);
      if (holder) problems.push(constantTaken(name, holder));
    }
    for (const reference of checked.references) {
      const problem = await this.resolve(reference, id);
      // A guideline may be written before what it is for.
      if (problem)
        problems.push(kind === 'guideline' ? { ...problem, severity: 'warning' } : problem);
    }
    return { ...checked, problems };
  }

  private async verbs(): Promise<Pick<VerbInfo, 'name' | 'capability' | 'enabled'>[]> {
    this.storedVerbs ??= this.tools.capabilities.all(this.workspaceId).then(workspaceVerbs);
    const coming = this.pendingOf('capability').flatMap(({ document }) =>
      verbNamesIn(document).map((name) => ({
        name,
        capability: document.name as string,
        enabled: false,
      })),
    );
    return [...builtInVerbs(), ...(await this.storedVerbs), ...coming];
  }

  /** Each constant, and the name of the set that holds it. */
  private async constantsOutside(id: string): Promise<Map<string, string>> {
    this.constantSets ??= this.tools.store.all(this.workspaceId, 'constants');
    const stored = (await this.constantSets).filter((set) => !this.pending.has(set.id));
    const sets = [...stored, ...this.pendingOf('constants')].filter(
      (set) => set.id !== id && set.status !== 'archived',
    );
    return new Map(
      sets.flatMap(({ document }) =>
        constantNames(document).map((name) => [name, document.name as string] as const),
      ),
    );
  }

  private async resolve(reference: FlowReference, selfId: string): Promise<Problem | undefined> {
    const { workspaceId, tools } = this;
    const { kind, name } = reference;
    if (kind === 'entityKind') {
      this.entityKinds ??= tools.bus.expect(listKinds, { workspaceId });
      return unknownEntityKind(reference, await this.entityKinds);
    }
    if (kind === 'verb') return unavailableVerb(reference, await this.verbs());
    if (kind === 'secret') {
      this.secretNames ??= tools.secrets.names(workspaceId);
      return unknownSecret(reference, await this.secretNames);
    }
    if (kind === 'webhookSource') {
      this.sourceNames ??= tools.sources.names(workspaceId);
      return unknownWebhookSource(reference, await this.sourceNames);
    }
    const pending = this.pendingOf(kind);
    const stored = await tools.store.find({ workspaceId, kind, reference: name });
    const found =
      pending.find(
        (it) => it.id === name || namesOf(it.document).map(nameKey).includes(nameKey(name)),
      ) ?? (stored && !this.pending.has(stored.id) ? stored : undefined);
    if (!found) {
      const names = (this.storedNames[kind] ??= await tools.store.names(workspaceId, kind));
      return unknownTarget(reference, [...pending.flatMap((it) => namesOf(it.document)), ...names]);
    }
    return found.id === selfId ? undefined : inactiveTarget(reference, found.status);
  }

  private pendingOf(kind: DefinitionKind): Pending[] {
    return [...this.pending.values()].filter((definition) => definition.kind === kind);
  }
}

@Injectable()
export class WorkspaceChecks {
  constructor(
    readonly store: DefinitionStore,
    readonly capabilities: CapabilityStore,
    readonly secrets: SecretValues,
    readonly sources: WebhookSources,
    readonly bus: Bus,
    readonly settings: Settings,
  ) {}

  begin(workspaceId: string, byAgent: boolean): WorkspaceCheck {
    return new WorkspaceCheck(workspaceId, byAgent, this);
  }
}
