import type { AsOf, EntityQuery, InWorkspace } from '@playbus/contracts';
import {
  type ClosedFilter,
  filterSql,
  kindKey,
  orderSql,
  type SqlTarget,
} from '@playbus/expressions';
import type { Selection } from '../records/record-reader';
import type { Parameters } from '../records/sql';
import { ENTITIES } from './entity.table';
import { containing } from './text-search';

export interface EntitySearch extends InWorkspace, AsOf {
  kind?: string;
  filter?: ClosedFilter;
  /** Text that the title or the description contains, in any letter case. */
  text?: string;
  sort?: EntityQuery['sort'];
}

export const COLUMNS: SqlTarget['columns'] = {
  id: 'record.id',
  title: 'record.title',
  profileSlug: 'record.profile_slug',
  kind: 'record.kind',
  createdAt: 'record.created_at',
  updatedAt: 'record.updated_at',
  properties: 'record.properties',
  changedAt: 'record.changed_at',
  others: {
    description: 'record.description',
    version: 'record.version',
    userId: 'record.user_id',
    workspaceId: 'record.workspace_id',
  },
};

export function selectEntities({
  workspaceId,
  asOf,
  kind,
  filter,
  text,
  sort = [],
}: EntitySearch): Selection {
  const now = filter?.now ?? Date.now();
  const where = (parameters: Parameters): string[] => {
    const { bind } = parameters;
    return [
      // Without a kind, the condition that lets it use `entities_by_time`.
      kind === undefined ? 'record.version > 0' : `record.kind = ${bind(kindKey(kind))}`,
      ...(filter ? [filterSql(filter, { columns: COLUMNS, bind })] : []),
      ...(text ? [containing(text, parameters)] : []),
    ];
  };
  const orderBy = ({ bind }: Parameters): string[] =>
    sort.flatMap(({ field, direction }) =>
      orderSql(field, direction, now, { columns: COLUMNS, bind }),
    );
  return { from: ENTITIES, workspaceId, asOf, where, orderBy };
}

export function selectEntity({ workspaceId, asOf }: InWorkspace & AsOf, id: string): Selection {
  return { from: ENTITIES, workspaceId, asOf, where: ({ bind }) => [`record.id = ${bind(id)}`] };
}
