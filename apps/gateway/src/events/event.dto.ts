import type { JsonObject } from '@playbus/contracts';
import { ObjectField, PageQuery, TextField, TimeField, WorkspaceDto } from '../edge/dto';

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

export class EventQuery extends PageQuery {
  @TextField({ optional: true, description: 'A type or a pattern, such as `entity.*`.' })
  type?: string;

  @TextField({ optional: true })
  subjectId?: string;

  @TimeField({ optional: true, description: 'Inclusive.' })
  since?: string;

  @TimeField({ optional: true, description: 'Exclusive.' })
  until?: string;
}
