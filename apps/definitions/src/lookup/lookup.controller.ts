import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type Definition,
  type DefinitionKind,
  type DefinitionReference,
  type DefinitionStatus,
  getDefinition,
  type InWorkspace,
  type JsonObject,
  type Launchable,
  listDefinitions,
  type Page,
  type PageRequest,
  readConstants,
  Refusal,
  resolveTarget,
} from '@playbus/contracts';
import { DefinitionStore } from '../store/definition-store';
import { toDefinition, toTarget } from '../store/stored';

@Controller()
export class LookupController {
  constructor(private readonly store: DefinitionStore) {}

  @Answers(getDefinition)
  async get(reference: DefinitionReference): Promise<Definition | Refusal> {
    const stored = await this.store.get(reference);
    return stored instanceof Refusal ? stored : toDefinition(stored);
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

  @Answers(readConstants)
  async constants({ workspaceId, names }: InWorkspace & { names: string[] }): Promise<JsonObject> {
    const sets = await this.store.all(workspaceId, 'constants');
    const wanted = new Set(names);
    const values = sets.flatMap(({ document }) => Object.entries(document.values as JsonObject));
    return Object.fromEntries(values.filter(([name]) => wanted.has(name)));
  }
}
