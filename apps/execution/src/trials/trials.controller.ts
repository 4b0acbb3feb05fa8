import { Controller } from '@nestjs/common';
import { Answers, Bus } from '@playbus/bus';
import {
  DRY_RUN_PURPOSE,
  type DryRun,
  dryRun,
  type DryRunWish,
  hasErrors,
  invalid,
  invalidField,
  type JsonObject,
  parseJson,
  readVersions,
  Refusal,
  resolveTarget,
  type RunnableKind,
  type Viewer,
} from '@playbus/contracts';
import { Settings } from '@playbus/service';
import {
  chooseDefinition,
  type Definition,
  performDryRun,
  readDefinitions,
  readTestData,
} from '@playbus/trials';
import { Vault } from '@playbus/vault';
import { workspaceSurroundings } from './workspace-surroundings';

@Controller()
export class TrialsController {
  constructor(
    private readonly bus: Bus,
    private readonly vault: Vault,
    private readonly settings: Settings,
  ) {}

  @Answers(dryRun)
  async dryRun({ sealed, ...viewer }: Viewer & { sealed: string }): Promise<DryRun | Refusal> {
    const { workspaceId } = viewer;
    const { limits } = this.settings;
    const wish = parseJson(this.vault.open(workspaceId, DRY_RUN_PURPOSE, sealed)) as DryRunWish;
    const { source, fileName, name, playbookId, automationId, ...given } = wish;
    if ([source, playbookId, automationId].filter((one) => one !== undefined).length !== 1)
      return invalidField(
        'source',
        'invalid_request',
        'Send one of source, playbookId and automationId.',
      );
    const data = readTestData(given);
    if (data instanceof Refusal) return data;
    const defined =
      source === undefined ? undefined : readDefinitions([{ name: fileName, source }], limits);
    if (defined && hasErrors(defined.problems))
      return invalid('invalid_definition', defined.problems);
    const definition = defined
      ? await this.unsaved(workspaceId, chooseDefinition(defined.definitions, name))
      : await this.saved(
          workspaceId,
          playbookId === undefined ? 'automation' : 'playbook',
          playbookId ?? automationId ?? '',
        );
    if (definition instanceof Refusal) return definition;
    return performDryRun(
      definition,
      data,
      await workspaceSurroundings(this.bus, viewer, limits),
      defined,
    );
  }

  /** The policy rules of a saved definition hold for the text that would replace it. */
  private async unsaved(
    workspaceId: string,
    chosen: Definition | Refusal,
  ): Promise<Definition | Refusal> {
    const reference = chosen instanceof Refusal ? undefined : chosen.document.name;
    if (chosen instanceof Refusal || typeof reference !== 'string') return chosen;
    const found = await this.bus.ask(resolveTarget, { workspaceId, kind: chosen.kind, reference });
    return found instanceof Refusal ? chosen : { ...chosen, id: found.target.id };
  }

  private async saved(
    workspaceId: string,
    kind: RunnableKind,
    reference: string,
  ): Promise<Definition | Refusal> {
    const found = await this.bus.ask(resolveTarget, { workspaceId, kind, reference });
    if (found instanceof Refusal) return found;
    const { id, version } = found.target;
    const [document] = await this.bus.expect(readVersions, {
      versions: [{ workspaceId, id, version }],
    });
    return { kind, id, document: document as JsonObject };
  }
}
