// What a query's filter says about its records: that there is one at most, or whose partners they are.
import { EACH, type Expression, fieldMatches, type Path, references } from '@playbus/expressions';
import type { Site } from './blocks';
import type { Directory, Tie, Traits } from './directory';
import type { Names } from './names';

export function queryTraits(
  { step }: Site,
  filter: Expression | undefined,
  perRecord: boolean,
  names: Names,
  directory: Directory,
): Traits {
  const matches = filter ? fieldMatches(filter) : [];
  const byId = matches.some(({ field, operator }) => operator === '=' && field.join() === 'id');
  const single = !perRecord && (byId || `${step.fields.get('limit')?.value as string}` === '1');
  const isPlural = (site: Site): boolean => directory.traits.get(site)?.single === false;
  const ties = matches
    .flatMap(({ field, value }) => tieOf(field, value, names))
    .filter(({ source }) => isPlural(source));
  const varying = (filter ? references(filter) : []).filter(({ path, role }) => {
    const access = role === 'field' ? undefined : names.stepAccess(path);
    return access?.form === 'each' && isPlural(access.site);
  });
  // If something else varies from record to record, equal fields alone do not make two partners.
  return { perRecord, single, ties: varying.length > ties.length ? [] : ties };
}

function tieOf(field: Path, value: Expression, names: Names): Tie[] {
  if (value.kind === 'pipe' && value.name === 'unique') return tieOf(field, value.input, names);
  const access = value.kind === 'path' ? names.stepAccess(value.path) : undefined;
  if (!access) return [];
  const { site: source, form, rest } = access;
  const path = form === 'list' && rest[0] === EACH ? rest.slice(1) : form === 'each' ? rest : [];
  return typeof path[0] === 'string' ? [{ field, source, path: path as Path }] : [];
}
