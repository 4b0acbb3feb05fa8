import type { ExportedFile } from '@playbus/contracts';
import { writeDefinitionFile } from '@playbus/flow';
import { intendedStatus } from '../editing/rules';
import { slugOf, type Stored } from '../store/stored';

export function toFile({
  id,
  kind,
  name,
  document,
  source,
  status,
  heldFrom,
}: Stored): ExportedFile {
  const defaultStatus = intendedStatus({ kind, document });
  const written = { kind, document, source, status: heldFrom ?? status, defaultStatus };
  return { id, kind, name, slug: slugOf(document), ...writeDefinitionFile(written) };
}
