import {
  DEFINITION_STATUSES,
  type DefinitionKind,
  type DefinitionStatus,
  invalidField,
  isJsonObject,
  type JsonObject,
  type Problem,
} from '@playbus/contracts';
import { ChoiceField, Field, MustBe, PageQuery, TextField, WorkspaceDto } from '../edge/dto';
import { Refused } from '../edge/errors';
import { readDto, refuseProblems } from '../edge/validation';

function VersionField(description?: string, optional = true): PropertyDecorator {
  const isVersion = (value: unknown): boolean =>
    typeof value !== 'object' && /^[1-9]\d{0,8}$/.test(String(value));
  const rule = MustBe('a whole number above 0', isVersion);
  return Field({ type: 'integer', minimum: 1 }, rule, { optional, description });
}

export function toVersion(given: string | number | undefined): number | undefined {
  return given === undefined ? undefined : Number(given);
}

export class DefinitionQuery extends PageQuery {
  @ChoiceField(DEFINITION_STATUSES, {
    optional: true,
    description: 'By default, all but the archived.',
  })
  status?: DefinitionStatus;

  @ChoiceField(['true', 'false'], {
    optional: true,
    description: 'For automations: adds runCount, successCount, failureCount and lastRunAt.',
  })
  runCounts?: string;
}

export class VersionParams {
  @TextField({ max: 500, description: 'An id, slug or name.' })
  id!: string;

  @VersionField(undefined, false)
  version!: string;
}

export class CompareQuery extends WorkspaceDto {
  @VersionField('Defaults to the version before `to`.')
  from?: string;

  @VersionField('Defaults to the current version.')
  to?: string;
}

/** What a write says about itself rather than about the definition. */
export class ChangeDto extends WorkspaceDto {
  @VersionField('The version that you last read. If there is a later one, the answer is 409.')
  version?: number;

  @TextField({ optional: true, max: 5000, description: 'Why. It is kept in the action log.' })
  reasoning?: string;

  @TextField({ optional: true })
  sourceMessageId?: string;
}

const ENVELOPE = ['workspaceId', 'userId', 'version', 'reasoning', 'sourceMessageId'];

/** What a GET adds to a document, so that its answer can be edited and sent back. */
const READ_ONLY = [
  'id',
  'startedBy',
  'nextRunAt',
  'lastRunAt',
  'runCount',
  'successCount',
  'failureCount',
  'problems',
  'ownerId',
  'agentId',
  'createdBy',
  'createdAt',
  'updatedAt',
];

/** The definition's own fields are checked by its service, against the schema that files use too. */
export function readChange(
  kind: DefinitionKind,
  body: unknown = {},
): { change: ChangeDto; fields: JsonObject } {
  const entries = isJsonObject(body) ? Object.entries(body) : [];
  const envelope = Object.fromEntries(entries.filter(([key]) => ENVELOPE.includes(key)));
  const problems: Problem[] = [];
  const change = readDto(ChangeDto, isJsonObject(body) ? envelope : body, problems);
  refuseProblems(problems);
  const own = entries.filter(([key, value]) =>
    key === 'kind' ? value !== kind : !ENVELOPE.includes(key) && !READ_ONLY.includes(key),
  );
  return { change, fields: Object.fromEntries(own) };
}

export const SOURCE_PROPERTY = {
  type: 'string',
  description: 'The whole definition as YAML or JSON, in place of its fields. The text is kept.',
};

/** What a create or an update gives: fields, or else a text. */
export function readContent(fields: JsonObject): { fields?: JsonObject; source?: string } {
  const { source, ...others } = fields;
  if (source === undefined) return { fields };
  if (typeof source === 'string' && Object.keys(others).length === 0) return { source };
  const message = "source must be the definition's whole text, with none of its fields beside it.";
  throw new Refused(invalidField('source', 'invalid_field', message));
}
