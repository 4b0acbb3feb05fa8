import { type Change, insertRow, type ProjectedEvent, updateRow } from '@playbus/event-store';
import { nameKey } from '@playbus/flow';
import { type Revised, slugOf, STREAM_PREFIX } from './stored';
import { DefinitionRow, VersionRow } from './definition.table';

export function projectDefinitions({ stream, detail }: ProjectedEvent): Change[] {
  if (!stream.startsWith(STREAM_PREFIX)) return [];
  const { state, saved } = detail as Revised;
  if (!saved) return [updateRow(DefinitionRow, { ...state })];
  const { document, source } = saved;
  const slug = slugOf(document);
  const keys = { nameKey: nameKey(state.name), slugKey: slug && nameKey(slug) };
  const row = { ...state, ...keys, document, source };
  return [
    state.revision === 1 ? insertRow(DefinitionRow, row) : updateRow(DefinitionRow, row),
    insertRow(VersionRow, {
      ...saved,
      definitionId: state.id,
      version: state.version,
      workspaceId: state.workspaceId,
      savedBy: state.ownerId,
      savedAt: state.updatedAt,
    }),
  ];
}
