import { type JsonObject, SESSION_STATUSES, type SessionStatus } from '@playbus/contracts';
import {
  BooleanField,
  ChoiceField,
  ObjectField,
  PageQuery,
  TextField,
  TextListField,
  UuidField,
  WorkspaceDto,
} from '../edge/dto';

export class SessionQuery extends PageQuery {
  @UuidField({ optional: true })
  playbookId?: string;

  @TextField({ optional: true })
  subjectEntityId?: string;

  @ChoiceField(SESSION_STATUSES, { optional: true })
  status?: SessionStatus;

  @ChoiceField(['basic', 'full'], {
    optional: true,
    description: '`full` gives each with its stages and criteria.',
  })
  view?: string;
}

export class MoveSessionDto extends WorkspaceDto {
  @TextField({ description: 'The key of the stage to enter.' })
  currentStage!: string;
}

export class EvidenceDto extends WorkspaceDto {
  @ObjectField({ description: 'For each `evidenceKey`, `{passed, detail?}`.' })
  evidence!: JsonObject;
}

export class GradeDto extends WorkspaceDto {
  @TextField({ description: "The criterion's key." })
  key!: string;

  @BooleanField()
  passed!: boolean;

  @TextField({ optional: true, max: 5000, description: 'Why. It is kept with the grade.' })
  reason?: string;
}

export class EvaluateDto extends WorkspaceDto {
  @TextListField('keys', {
    optional: true,
    description: 'Default: all that a verb or the model checks.',
  })
  criterionKeys?: string[];
}

export class CompleteSessionDto extends WorkspaceDto {
  @TextField({ optional: true, max: 20_000, description: 'What came of the work.' })
  summary?: string;

  @TextField({ optional: true, max: 5000, description: 'Why it closes although it is not done.' })
  reason?: string;
}

export class PromoteDto extends WorkspaceDto {
  @TextField()
  sessionId!: string;

  @TextField({ optional: true, max: 500 })
  name?: string;

  @TextField({ optional: true, max: 10_000 })
  description?: string;

  @TextField({ optional: true, max: 5000, description: 'Why. It is kept in the action log.' })
  reasoning?: string;
}
