import { type AgentWork, type Json, WORK_STATUSES } from '@playbus/contracts';
import { Allow } from 'class-validator';
import {
  ChoiceField,
  Field,
  MustBe,
  PageQuery,
  TextField,
  UuidField,
  WorkspaceDto,
} from '../edge/dto';

const MAX_LEASE_SECONDS = 86_400;

export class WorkQuery extends PageQuery {
  @ChoiceField(WORK_STATUSES, { optional: true })
  status?: AgentWork['status'];

  @UuidField({ optional: true })
  runId?: string;

  @UuidField({ optional: true })
  sessionId?: string;
}

export class TakeWorkDto extends WorkspaceDto {
  @Field(
    { type: Number, minimum: 1, maximum: MAX_LEASE_SECONDS, default: 900 },
    MustBe(
      `a whole number from 1 to ${MAX_LEASE_SECONDS}`,
      (value) =>
        Number.isInteger(value) && Number(value) >= 1 && Number(value) <= MAX_LEASE_SECONDS,
    ),
    { optional: true, description: 'After this long without a report, others may take it.' },
  )
  leaseSeconds?: number;
}

export class ReportWorkDto extends WorkspaceDto {
  @TextField({ optional: true, max: 5000, description: 'How far it has got. Renews the lease.' })
  progress?: string;

  @Field(
    { oneOf: ['object', 'array', 'string', 'number', 'boolean'].map((type) => ({ type })) },
    Allow(),
    { optional: true, description: "A step's output, or the summary that closes a goal." },
  )
  result?: Json;

  @TextField({ optional: true, max: 5000, description: 'Why it cannot be done. Fails the step.' })
  failure?: string;

  @TextField({
    optional: true,
    max: 5000,
    description: 'Why a goal closes although it is not done.',
  })
  reason?: string;
}
