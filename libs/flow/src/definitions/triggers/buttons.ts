import {
  type Button,
  type ButtonFilter,
  type JsonObject,
  stringifyJson,
  type Trigger,
} from '@playbus/contracts';
import { kindKey } from '@playbus/expressions';
import { readInputs } from '../inputs';
import type { Fields } from '../schema/documents';

type Face = Omit<Button, 'kind' | 'id' | 'name'>;

/**
 * A valid document's buttons. A manual trigger is one if the playbook says what it runs on, or
 * reads a selection, as Finqu's bulk actions do.
 */
export function buttonsOf(document: JsonObject, triggers: Trigger[]): Face[] {
  const fields = document as Fields;
  const subject = fields.subjectProfile?.profileSlug;
  const params = readInputs(fields).map(({ at: _at, ...input }) => input as Face['params'][number]);
  const buttons = triggers.flatMap((trigger) => {
    if (trigger.type !== 'manual' || !(trigger.button ?? subject)) return [];
    const { buttonLabel: label = fields.name ?? '', surfaces = [], collection = subject } = trigger;
    return [{ label, surfaces, profileSlug: collection ?? null, params }];
  });
  if (buttons.length > 0 || !triggers.some(({ type }) => type === 'manual')) return buttons;
  if (!stringifyJson(document).includes('context.selected_ids')) return [];
  return [{ label: fields.name ?? '', surfaces: [], profileSlug: null, bulkOnly: true, params }];
}

/** The kind in a name such as `deal_detail_page` or `purchase_orders_list`. */
function kindOfSurface(surface: string): string | undefined {
  return /^(.+)_(?:detail|list)(?:_page|_view)?$/i.exec(surface)?.[1];
}

/** A button with no surfaces is for every surface, and if it names no kind either, for every kind. */
export function buttonApplies(button: Face, { profileSlug, surface }: ButtonFilter): boolean {
  if (button.bulkOnly) return surface === undefined || /_list(_page|_view)?$/i.test(surface);
  const places = button.surfaces.filter(
    (one) => surface === undefined || one.toLowerCase() === surface.toLowerCase(),
  );
  if (button.surfaces.length > 0 && places.length === 0) return false;
  if (profileSlug === undefined) return true;
  const kinds = button.profileSlug === null ? places.map(kindOfSurface) : [button.profileSlug];
  return kinds.length === 0 || kinds.some((kind) => kind && kindKey(kind) === kindKey(profileSlug));
}
