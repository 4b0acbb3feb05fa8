import { Controller } from '@nestjs/common';
import { Answers, Bus } from '@playbus/bus';
import {
  type Definition,
  type DefinitionKind,
  type DefinitionReference,
  type DefinitionStatus,
  findUser,
  getDefinition,
  type InWorkspace,
  type JsonObject,
  type Launchable,
  listDefinitions,
  type MessageTemplate,
  type Page,
  type PageRequest,
  readConstants,
  readTemplates,
  Refusal,
  resolveTarget,
} from '@playbus/contracts';
import { DefinitionStore } from '../store/definition-store';
import { toDefinition, toTarget } from '../store/stored';
import { followsUserZone, nextRunAt, withNextFires } from './next-fires';

@Controller()
export class LookupController {
  constructor(
    private readonly store: DefinitionStore,
    private readonly bus: Bus,
  ) {}

  @Answers(getDefinition)
  async get(reference: DefinitionReference): Promise<Definition | Refusal> {
    const stored = await this.store.get(reference);
    if (stored instanceof Refusal) return stored;
    const { workspaceId, ownerId: user, kind } = stored;
    const owner = followsUserZone(stored)
      ? await this.bus.ask(findUser, { workspaceId, user })
      : undefined;
    const previewed = withNextFires(
      stored,
      Date.now(),
      owner instanceof Refusal ? undefined : owner?.timezone,
    );
    const definition = toDefinition(previewed);
    return kind === 'automation' ? { ...definition, nextRunAt: nextRunAt(previewed) } : definition;
  }

  @Answers(listDefinitions)
  list(
    request: PageRequest & { kind: DefinitionKind; status?: DefinitionStatus },
  ): Promise<Page<Definition> | Refusal> {
    return this.store.page(request, toDefinition);
  }

  @Answers(resolveTarget)
  async resolve(reference: DefinitionReference): Promise<Launchable | Refusal> {
    const stored = await this.store.get(reference);
    if (stored instanceof Refusal) return stored;
    const automatic = stored.startedBy.some(({ type }) => type !== 'manual');
    return { target: toTarget(stored), status: stored.status, automatic };
  }

  @Answers(readTemplates)
  async templates({
    workspaceId,
    names,
  }: InWorkspace & { names: string[] }): Promise<Record<string, MessageTemplate>> {
    const found: [string, MessageTemplate][] = [];
    for (const reference of names) {
      const stored = await this.store.find({ workspaceId, kind: 'template', reference });
      if (stored?.status !== 'active') continue;
      const { subject, body } = stored.document as unknown as MessageTemplate;
      found.push([reference, { subject, body }]);
    }
    return Object.fromEntries(found);
  }

  @Answers(readConstants)
  async constants({ workspaceId, names }: InWorkspace & { names: string[] }): Promise<JsonObject> {
    const sets = await this.store.all(workspaceId, 'constants');
    const wanted = new Set(names);
    const values = sets.flatMap(({ document }) => Object.entries(document.values as JsonObject));
    return Object.fromEntries(values.filter(([name]) => wanted.has(name)));
  }
}
