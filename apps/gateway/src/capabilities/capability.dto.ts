import type { JsonObject } from '@playbus/contracts';
import {
  ChoiceField,
  ObjectField,
  PageQuery,
  TextField,
  TextListField,
  WorkspaceDto,
} from '../edge/dto';

export class VerbQuery extends PageQuery {
  @TextField({ optional: true, description: 'Text in its name or description.' })
  q?: string;

  @TextField({ optional: true, max: 500, description: 'The name of a capability.' })
  capability?: string;

  @ChoiceField(['true', 'false'], { optional: true })
  enabled?: string;
}

export class SwitchDto extends WorkspaceDto {
  @TextListField('names', { optional: true, description: 'Default: all of its verbs.' })
  verbs?: string[];
}

export class TemplateDto extends WorkspaceDto {
  @TextField({ description: 'A key of the catalogue.' })
  templateKey!: string;

  @ObjectField({ optional: true })
  params?: JsonObject;
}

export class ExecuteDto extends WorkspaceDto {
  @TextField({ optional: true, description: "The verb's name." })
  verbId?: string;

  @TextField({ optional: true, description: 'In place of `verbId`.' })
  skillId?: string;

  @ObjectField({ optional: true })
  parameters?: JsonObject;

  @TextField({ optional: true, description: 'In place of the header `Idempotency-Key`.' })
  idempotencyKey?: string;

  @TextField({ optional: true, max: 5000, description: 'Why. An approver sees it.' })
  reasoning?: string;
}
