import { IntersectionType, OmitType } from '@nestjs/swagger';
import type { JsonObject } from '@playbus/contracts';
import {
  Field,
  MustBe,
  ObjectField,
  PageQuery,
  TextField,
  TimeField,
  WorkspaceDto,
} from '../edge/dto';

/** It goes into a regular expression, where none of these characters means anything. */
function isSegment(value: unknown): boolean {
  return typeof value === 'string' && /^[\p{L}\p{N}_:/@-]{1,200}$/u.test(value);
}

export class EventDto extends WorkspaceDto {
  @TextField({
    optional: true,
    description: 'An event whose id the log already has is a duplicate.',
  })
  id?: string;

  @TextField({ description: 'Segments joined by dots, such as `order.paid`.' })
  type!: string;

  @TextField({ optional: true, description: 'What the event is about.' })
  subjectId?: string;

  @ObjectField({ optional: true })
  data?: JsonObject;
}

export interface OutsideEvent extends EventDto {
  /** A CloudEvent's, which are kept in the log. */
  attributes?: JsonObject;
}

export class EventFilterQuery extends WorkspaceDto {
  @TextField({ optional: true, description: 'A type or a pattern, such as `entity.*`.' })
  type?: string;

  @TextField({ optional: true })
  subjectId?: string;

  @Field({ type: String }, MustBe('the first segment of a type, such as entity', isSegment), {
    optional: true,
    description: 'The first segment of the type, such as `entity`.',
  })
  subjectType?: string;

  @TimeField({ optional: true, description: 'Inclusive.' })
  since?: string;

  @TimeField({ optional: true, description: "Synap's name for `since`." })
  fromDate?: string;

  @TimeField({ optional: true, description: 'Exclusive.' })
  until?: string;
}

export class EventQuery extends IntersectionType(EventFilterQuery, OmitType(PageQuery, ['page'])) {}

export class EventStreamQuery extends EventFilterQuery {
  @Field(
    { type: Number, minimum: 1, maximum: 999 },
    MustBe('a whole number from 1 to 999', (value) => /^[1-9]\d{0,2}$/.test(String(value))),
    { optional: true, description: 'Begin with this many of the latest events.' },
  )
  last?: string;
}
