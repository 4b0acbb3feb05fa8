import { type JsonObject, PROPOSAL_STATUSES, type ProposalStatus } from '@playbus/contracts';
import {
  ChoiceField,
  Field,
  MustBe,
  ObjectField,
  PageQuery,
  TextField,
  UuidField,
  WorkspaceDto,
} from '../edge/dto';

const MAX_BULK = 500;

export class ProposalListQuery extends PageQuery {
  @ChoiceField([...PROPOSAL_STATUSES, 'all'], { optional: true, description: 'Default: pending.' })
  status?: ProposalStatus | 'all';

  @UuidField({ optional: true })
  runId?: string;

  @UuidField({ optional: true, description: 'The id of a playbook or an automation.' })
  playbookId?: string;

  @ChoiceField(['true', 'false'], {
    optional: true,
    description: 'Only those that the caller owns or is named to approve.',
  })
  mine?: string;

  @ChoiceField(['full', 'basic'], {
    optional: true,
    description: '`basic` leaves out `difference`.',
  })
  view?: string;

  @Field(
    { type: Number, minimum: 0, maximum: 9999 },
    MustBe('a whole number below 10,000; use cursor to go further', (value) =>
      /^\d{1,4}$/.test(String(value)),
    ),
    { optional: true },
  )
  offset?: string;
}

export class RejectDto extends WorkspaceDto {
  @TextField({ optional: true, min: 0, max: 5000 })
  note?: string;

  @TextField({ optional: true, min: 0, max: 5000, description: 'Another name for `note`.' })
  reason?: string;
}

export class ApproveDto extends RejectDto {
  @ObjectField({
    optional: true,
    description: 'Edits: each replaces the argument of its name, and null removes it.',
  })
  args?: JsonObject;
}

function isIdList(value: unknown): boolean {
  if (!Array.isArray(value) || value.length === 0 || value.length > MAX_BULK) return false;
  return value.every((id) => typeof id === 'string' && id.length <= 200);
}

export class BulkDto extends RejectDto {
  @Field({ type: [String] }, MustBe(`a list of 1 to ${MAX_BULK} ids`, isIdList))
  ids!: string[];
}
