import { Injectable } from '@nestjs/common';
import {
  type Action,
  type ChangeArgs,
  type DefinitionChange,
  type DefinitionKind,
  type JsonObject,
  Refusal,
  STATUS_AFTER,
} from '@playbus/contracts';
import { readDefinitionText, splitFields } from '@playbus/flow';
import { Settings } from '@playbus/service';
import { toFile } from '../files/to-file';
import { DefinitionStore } from '../store/definition-store';
import type { Stored } from '../store/stored';
import { VersionStore } from '../store/version-store';
import { Editor, type Plan, type Save } from './editor';
import { intendedStatus, refuseChange } from './rules';

/** Works out what each verb would do to a definition, and writes nothing. */
@Injectable()
export class Changes {
  constructor(
    private readonly editor: Editor,
    private readonly store: DefinitionStore,
    private readonly versions: VersionStore,
    private readonly settings: Settings,
  ) {}

  async plan(
    action: Action<ChangeArgs>,
    kind: DefinitionKind,
    change: DefinitionChange,
  ): Promise<Plan> {
    const { workspaceId, args } = action;
    const { reference = '', fields = {}, source, restore, expectedVersion } = args;
    if (change === 'create') {
      const save =
        source === undefined ? splitFields(kind, fields) : this.readText(kind, source, fields);
      return save instanceof Refusal ? save : this.editor.planCreation(action, save);
    }
    const before = await this.store.get({ workspaceId, kind, reference });
    if (before instanceof Refusal) return before;
    if (change === 'archive' && before.status === 'archived') return before;
    const refusal = refuseChange(before, expectedVersion);
    if (refusal) return refusal;
    if (change !== 'update')
      return this.planPatch(action, before, { status: STATUS_AFTER[change] });
    if (restore !== undefined) return this.planRestoring(action, before, restore);
    if (source === undefined) return this.planPatch(action, before, fields);
    const save = this.readText(kind, source, { name: before.name, ...fields });
    return save instanceof Refusal ? save : this.editor.planSave(action, { ...save, before });
  }

  private readText(kind: DefinitionKind, source: string, defaults: JsonObject): Save | Refusal {
    const text = readDefinitionText(kind, source, this.settings.limits);
    if (text instanceof Refusal) return text;
    const proposed = splitFields(kind, { ...defaults, ...text.fields });
    return { ...proposed, text, source: () => text.source };
  }

  private planPatch(action: Action<unknown>, before: Stored, fields: JsonObject): Promise<Plan> {
    const proposed = splitFields(before.kind, patched(before, fields));
    const source = (): string | null =>
      before.source &&
      toFile({ ...before, ...proposed, status: intendedStatus(proposed, before), heldFrom: null })
        .source;
    return this.editor.planSave(action, { ...proposed, before, source });
  }

  private async planRestoring(
    action: Action<unknown>,
    before: Stored,
    version: number,
  ): Promise<Plan> {
    const earlier = await this.versions.get(before, version);
    if (earlier instanceof Refusal) return earlier;
    return this.editor.planSave(action, {
      kind: before.kind,
      document: earlier.document,
      before,
      source: () => earlier.source,
      restoredFrom: version,
    });
  }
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
