import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  createDefinition,
  type Definition,
  type JsonObject,
  Refusal,
  restoreVersion,
  updateDefinition,
} from '@playbus/contracts';
import { splitFields } from '@playbus/flow';
import { toFile } from '../files/to-file';
import { DefinitionStore } from '../store/definition-store';
import type { Stored } from '../store/stored';
import { VersionStore } from '../store/version-store';
import { Editor } from './editor';
import { intendedStatus, refuseChange } from './rules';

type InputOf<Request extends { signature?: (input: never) => unknown }> = Parameters<
  NonNullable<Request['signature']>
>[0];

@Controller()
export class EditingController {
  constructor(
    private readonly editor: Editor,
    private readonly store: DefinitionStore,
    private readonly versions: VersionStore,
  ) {}

  @Answers(createDefinition)
  create(action: InputOf<typeof createDefinition>): Promise<Definition | Refusal> {
    const { kind, fields } = action.args;
    return this.editor.perform(action, () => this.editor.planCreation(action, kind, fields));
  }

  @Answers(updateDefinition)
  update(action: InputOf<typeof updateDefinition>): Promise<Definition | Refusal> {
    const { kind, reference, fields, expectedVersion } = action.args;
    return this.editor.perform(action, async () => {
      const before = await this.store.get({ workspaceId: action.workspaceId, kind, reference });
      if (before instanceof Refusal) return before;
      if (before.status === 'archived' && isOnlyArchiving(fields)) return before;
      const proposed = splitFields(kind, patched(before, fields));
      const source = (): string | null =>
        before.source &&
        toFile({ ...before, ...proposed, status: intendedStatus(proposed, before), heldFrom: null })
          .source;
      return (
        refuseChange(before, expectedVersion) ??
        this.editor.planSave(action, { ...proposed, before, source })
      );
    });
  }

  @Answers(restoreVersion)
  restore(action: InputOf<typeof restoreVersion>): Promise<Definition | Refusal> {
    const { kind, reference, version, expectedVersion } = action.args;
    return this.editor.perform(action, async () => {
      const before = await this.store.get({ workspaceId: action.workspaceId, kind, reference });
      if (before instanceof Refusal) return before;
      const earlier = await this.versions.get(before, version);
      if (earlier instanceof Refusal) return earlier;
      const { document, source } = earlier;
      const save = {
        kind,
        document,
        before,
        source: (): string | null => source,
        restoredFrom: version,
      };
      return refuseChange(before, expectedVersion) ?? this.editor.planSave(action, save);
    });
  }
}

function isOnlyArchiving(fields: JsonObject): boolean {
  return fields.status === 'archived' && Object.keys(fields).length === 1;
}

function patched({ document }: Stored, fields: JsonObject): JsonObject {
  const retyped = fields.triggerType !== undefined && fields.triggerType !== document.triggerType;
  // Settings of the old type of trigger would be errors under the new one.
  const merged = { ...document, ...(retyped && { triggerConfig: null }), ...fields };
  return Object.fromEntries(
    Object.entries(merged).filter(
      ([key, value]) => value !== null || !Object.hasOwn(document, key),
    ),
  );
}
