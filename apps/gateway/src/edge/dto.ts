import { applyDecorators } from '@nestjs/common';
import { ApiProperty } from '@nestjs/swagger';
import type { Page, PageRequest } from '@playbus/contracts';
import {
  IsBoolean,
  IsIn,
  IsObject,
  IsOptional,
  isISO8601,
  isUUID,
  ValidateBy,
} from 'class-validator';

interface FieldOptions {
  optional?: boolean;
  description?: string;
}

/** A DTO's field: how it is checked, and how OpenAPI shows it. */
export function Field(
  schema: object,
  rule: PropertyDecorator,
  { optional = false, description }: FieldOptions = {},
): PropertyDecorator {
  const shown = ApiProperty({ ...schema, description, required: !optional });
  return applyDecorators(shown, rule, ...(optional ? [IsOptional()] : []));
}

/** A rule whose message reads "<field> must be <expectation>". */
export function MustBe(expectation: string, test: (value: unknown) => boolean): PropertyDecorator {
  return ValidateBy({
    name: 'mustBe',
    validator: { validate: test, defaultMessage: () => `$property must be ${expectation}` },
  });
}

export function TextField(
  options: FieldOptions & { min?: number; max?: number } = {},
): PropertyDecorator {
  const { min = 1, max = 200 } = options;
  const fits = (value: unknown): boolean =>
    typeof value === 'string' && value.length >= min && value.length <= max;
  const schema = { type: String, minLength: min, maxLength: max };
  return Field(schema, MustBe(`text of ${min} to ${max} characters`, fits), options);
}

export function UuidField(options?: FieldOptions): PropertyDecorator {
  const rule = MustBe('a UUID', (value) => isUUID(value, 'loose'));
  return Field({ type: String, format: 'uuid' }, rule, options);
}

export function ChoiceField(choices: readonly string[], options?: FieldOptions): PropertyDecorator {
  return Field({ type: String, enum: choices }, IsIn(choices), options);
}

export function BooleanField(options?: FieldOptions): PropertyDecorator {
  return Field({ type: Boolean }, IsBoolean(), options);
}

/** `items` says what the list holds, such as "ids". */
export function TextListField(items: string, options?: FieldOptions): PropertyDecorator {
  const fits = (value: unknown): boolean =>
    Array.isArray(value) && value.every((item) => typeof item === 'string');
  return Field({ type: [String] }, MustBe(`a list of ${items}`, fits), options);
}

export function ObjectField(options?: FieldOptions): PropertyDecorator {
  return Field({ type: Object, additionalProperties: true }, IsObject(), options);
}

/** A date, or a time with its offset. Read it with `toInstant`. */
export function TimeField(options?: FieldOptions): PropertyDecorator {
  const isTime = (value: unknown): boolean =>
    isISO8601(value, { strict: true }) &&
    /^[1-9]\d{3}-\d\d-\d\d(T.*(Z|[+-]\d\d:\d\d))?$/.test(value as string) &&
    !Number.isNaN(Date.parse(value as string));
  const rule = MustBe('a date or a time with its offset, such as 2027-01-31T09:00:00Z', isTime);
  return Field({ type: String, format: 'date-time' }, rule, options);
}

export function toInstant(time: string | undefined): string | undefined {
  return time && new Date(time).toISOString();
}

/** What any request may carry. */
export class WorkspaceDto {
  @TextField({ optional: true, description: "Defaults to the key's own workspace." })
  workspaceId?: string;

  @TextField({ optional: true, description: 'Ignored: the key says who is acting.' })
  userId?: string;
}

const MAX_PAGE = 500;

export class PageQuery extends WorkspaceDto {
  @Field(
    { type: Number, minimum: 1, maximum: MAX_PAGE, default: 50 },
    MustBe(
      `a whole number from 1 to ${MAX_PAGE}`,
      (value) => /^[1-9]\d*$/.test(String(value)) && Number(value) <= MAX_PAGE,
    ),
    { optional: true },
  )
  limit?: string;

  @TextField({ optional: true, max: 2000, description: 'The `nextCursor` of the page before.' })
  cursor?: string;

  @Field(
    { type: Number, minimum: 1, maximum: 999_999 },
    MustBe('a whole number from 1 to 999999', (value) => /^[1-9]\d{0,5}$/.test(String(value))),
    { optional: true, description: 'The count for `total` may stop here, which is quicker.' },
  )
  countUpTo?: string;

  get page(): Omit<PageRequest, 'workspaceId'> {
    return pageOf(this);
  }
}

export function pageOf({
  limit = '50',
  cursor,
  countUpTo,
}: Omit<PageQuery, 'page'>): PageQuery['page'] {
  return { limit: Number(limit), cursor, countUpTo: countUpTo ? Number(countUpTo) : undefined };
}

export type Listing<Plural extends string, Item> = Record<Plural, Item[]> &
  Omit<Page<Item>, 'items'>;

export function listing<Plural extends string, Item>(
  plural: Plural,
  { items, total, nextCursor, searchedBackTo }: Page<Item>,
): Listing<Plural, Item> {
  const stretch = searchedBackTo && { searchedBackTo };
  return { [plural]: items, total, nextCursor, ...stretch } as Listing<Plural, Item>;
}
