import { type JsonObject, RUN_STATUSES, type RunFilter, type RunStatus } from '@playbus/contracts';
import { IsBoolean } from 'class-validator';
import {
  ChoiceField,
  Field,
  MustBe,
  ObjectField,
  PageQuery,
  TextField,
  TimeField,
  toInstant,
  UuidField,
  WorkspaceDto,
} from '../edge/dto';

class LaunchDto extends WorkspaceDto {
  @TextField({ optional: true, max: 5000, description: 'Why. It is kept in the action log.' })
  reasoning?: string;
}

export class TriggerDto extends LaunchDto {
  @ObjectField({ optional: true, description: 'What the flow reads as `trigger.payload`.' })
  payload?: JsonObject;
}

export class RunPlaybookDto extends LaunchDto {
  @ObjectField({ optional: true })
  params?: JsonObject;

  @TextField({ optional: true, description: 'The entity that the run is about.' })
  subjectId?: string;

  @Field(
    { type: [String], description: 'What the flow reads as `context.selected_ids`.' },
    MustBe(
      'a list of ids',
      (ids) => Array.isArray(ids) && ids.every((id) => typeof id === 'string'),
    ),
    { optional: true },
  )
  selectedIds?: string[];

  @Field({ type: Boolean }, IsBoolean(), {
    optional: true,
    description: 'Starts it although it would be skipped. Only for a person.',
  })
  force?: boolean;
}

export class RetryRunsDto extends WorkspaceDto {
  @UuidField({ optional: true })
  automationId?: string;

  @UuidField({ optional: true })
  playbookId?: string;

  @TimeField({ optional: true, description: 'Started at or after.' })
  since?: string;
}

export class RunQuery extends PageQuery {
  @UuidField({ optional: true })
  automationId?: string;

  @UuidField({ optional: true })
  playbookId?: string;

  @ChoiceField(RUN_STATUSES, { optional: true })
  status?: RunStatus;

  @TextField({ optional: true })
  subjectId?: string;

  @TimeField({ optional: true, description: 'Started at or after.' })
  since?: string;

  get filter(): RunFilter {
    const { automationId, playbookId, status, subjectId, since } = this;
    return {
      automationId,
      playbookId,
      statuses: status && [status],
      subjectId,
      since: toInstant(since),
    };
  }
}
