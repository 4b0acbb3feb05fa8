import {
  type EntityChange,
  invalidField,
  type JsonObject,
  type NewEntity,
} from '@playbus/contracts';
import {
  ObjectField,
  PageQuery,
  TextField,
  TextListField,
  TimeField,
  WorkspaceDto,
} from '../edge/dto';
import { Refused } from '../edge/errors';

/** The entities service holds the real limits; this one only has to be no lower. */
const LONG_TEXT = { optional: true, min: 0, max: 10_000_000 };
const AS_OF = { optional: true, description: 'Reads what was there at this moment.' };

export class WriteDto extends WorkspaceDto {
  @TextField({ optional: true, max: 5000, description: 'Accepted as in Synap, and not used.' })
  reasoning?: string;

  @TextField({ optional: true, description: 'Accepted as in Synap, and not used.' })
  source?: string;
}

/** Reads a field that has two names. */
export function either<Dto, Name extends keyof Dto & string>(
  dto: Dto,
  name: Name,
  alias: Name,
): Dto[Name] {
  if (dto[name] !== undefined && dto[alias] !== undefined && dto[name] !== dto[alias]) {
    throw new Refused(
      invalidField(
        alias,
        'invalid_field',
        `${alias} is another name for ${name}. Send one of them.`,
      ),
    );
  }
  return dto[name] ?? dto[alias];
}

export function required<Value>(name: string, value: Value | undefined): Value {
  if (value !== undefined) return value;
  throw new Refused(invalidField(name, 'missing_field', `${name} is required.`));
}

class EntityContentDto extends WriteDto {
  @TextField(LONG_TEXT)
  description?: string;

  @TextField({ ...LONG_TEXT, description: 'Another name for `description`.' })
  preview?: string;

  @ObjectField({ optional: true })
  properties?: JsonObject;
}

export class CreateEntityDto extends EntityContentDto {
  @TextField({ optional: true, description: 'Defaults to a new UUID.' })
  id?: string;

  @TextField({
    optional: true,
    description: 'The kind of entity. Required, unless `type` is given.',
  })
  profileSlug?: string;

  @TextField({ optional: true, description: 'Another name for `profileSlug`.' })
  type?: string;

  @TextField({ max: 800 })
  title!: string;

  @TextField({ ...LONG_TEXT, description: 'Kept as the property `content`.' })
  content?: string;

  @TextField({
    optional: true,
    description: 'Creates nothing if an entity of this kind has the same value for this property.',
  })
  dedupeBy?: string;
}

export function toNewEntity(dto: CreateEntityDto): NewEntity {
  const { id, title, content, properties, dedupeBy } = dto;
  if (content !== undefined && (properties?.content ?? content) !== content) {
    const message = 'content is kept as properties.content. Send one of them.';
    throw new Refused(invalidField('content', 'invalid_field', message));
  }
  return {
    id,
    profileSlug: required('profileSlug', either(dto, 'profileSlug', 'type')),
    title,
    description: either(dto, 'description', 'preview'),
    properties: content === undefined ? properties : { ...properties, content },
    dedupeBy,
  };
}

export class UpdateEntityDto extends EntityContentDto {
  @TextField({ optional: true, max: 800 })
  title?: string;

  @ObjectField({ optional: true, description: 'Another name for `properties`.' })
  metadata?: JsonObject;

  @TextListField('names', { optional: true, description: 'Names of properties to take away.' })
  removeProperties?: string[];

  @TextListField('names', { optional: true, description: 'Another name for `removeProperties`.' })
  deleteProperties?: string[];
}

export function toEntityChange(id: string, dto: UpdateEntityDto): EntityChange {
  return {
    id,
    title: dto.title,
    description: either(dto, 'description', 'preview'),
    properties: either(dto, 'properties', 'metadata'),
    removeProperties: either(dto, 'removeProperties', 'deleteProperties'),
  };
}

export class AsOfQuery extends WorkspaceDto {
  @TimeField(AS_OF)
  asOf?: string;
}

export class AsOfPageQuery extends PageQuery {
  @TimeField(AS_OF)
  asOf?: string;
}

export class EntityQuery extends AsOfPageQuery {
  @TextField({ optional: true, description: 'Singular or plural, in any letter case.' })
  profileSlug?: string;

  @TextField({ optional: true, description: 'Another name for `profileSlug`.' })
  type?: string;

  @TextField({
    optional: true,
    max: 16_000,
    description: 'An expression, such as `amount > 500`, or a filter object as JSON.',
  })
  filter?: string;

  @TextField({
    optional: true,
    min: 0,
    description: 'Text that the title or the description contains.',
  })
  q?: string;
}
