import { type JsonObject, RUN_STATUSES, type RunFilter, type RunStatus } from '@playbus/contracts';
import {
  BooleanField,
  ChoiceField,
  ObjectField,
  PageQuery,
  TextField,
  TextListField,
  TimeField,
  toInstant,
  UuidField,
  WorkspaceDto,
} from '../edge/dto';

class LaunchDto extends WorkspaceDto {
  @TextField({ optional: true, max: 5000, description: 'Why. It is kept in the action log.' })
  reasoning?: string;

  @BooleanField({ optional: true, description: 'Marks the run as a test. Its actions are real.' })
  test?: boolean;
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

  @TextListField('ids', {
    optional: true,
    description: 'What the flow reads as `context.selected_ids`.',
  })
  selectedIds?: string[];

  @BooleanField({
    optional: true,
    description: 'Starts it although it would be skipped. Only for a person.',
  })
  force?: boolean;
}

export class StartSessionDto extends LaunchDto {
  @TextField({ max: 500, description: 'An id, slug or name. Every session is of a playbook.' })
  playbookId!: string;

  @ObjectField({ optional: true })
  params?: JsonObject;

  @TextField({ optional: true, description: 'The entity that the session is about.' })
  subjectEntityId?: string;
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

  @UuidField({ optional: true, description: 'Only the runs that this run has started.' })
  parentRunId?: string;

  @TextField({
    optional: true,
    description: "Text in its name, message or error, or its own, its event's or its subject's id.",
  })
  q?: string;

  get filter(): RunFilter {
    const { automationId, playbookId, status, subjectId, parentRunId, q, since } = this;
    return {
      automationId,
      playbookId,
      statuses: status && [status],
      subjectId,
      parentRunId,
      q,
      since: toInstant(since),
    };
  }
}
