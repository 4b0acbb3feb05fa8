import {
  INBOUND_OUTCOMES,
  type InboundDelivery,
  WEBHOOK_SCHEMES,
  type WebhookScheme,
} from '@playbus/contracts';
import { ChoiceField, Field, MustBe, PageQuery, WorkspaceDto } from '../edge/dto';

const NAME = /^[\p{L}\p{N}]([\p{L}\p{N}_. -]{0,62}[\p{L}\p{N}])?$/u;
const SECRET = /^\S.{6,1022}\S$/;
const DAY_SECONDS = 86_400;
export const DEFAULT_OVERLAP_SECONDS = DAY_SECONDS;
const MAX_OVERLAP_SECONDS = 30 * DAY_SECONDS;

class SecretCarrier extends WorkspaceDto {
  @Field(
    { type: String, format: 'password', minLength: 8, maxLength: 1024 },
    MustBe(
      'one line of 8 to 1024 characters, with no space at either end',
      (secret) => typeof secret === 'string' && SECRET.test(secret),
    ),
    { optional: true, description: 'The one that the provider gave. Without it, one is made.' },
  )
  secret?: string;
}

export class NewSourceDto extends SecretCarrier {
  @Field(
    { type: String, maxLength: 64 },
    MustBe(
      'up to 64 letters and digits, which may have spaces, ".", "_" and "-" between them',
      (name) => typeof name === 'string' && NAME.test(name),
    ),
    { description: 'What triggers call it, in any letter case.' },
  )
  name!: string;

  @ChoiceField(WEBHOOK_SCHEMES, { description: 'How the provider signs.' })
  scheme!: WebhookScheme;
}

export class RotationDto extends SecretCarrier {
  @Field(
    { type: Number, minimum: 0, maximum: MAX_OVERLAP_SECONDS, default: DEFAULT_OVERLAP_SECONDS },
    MustBe(
      `a whole number from 0 to ${MAX_OVERLAP_SECONDS}`,
      (value) =>
        Number.isInteger(value) && Number(value) >= 0 && Number(value) <= MAX_OVERLAP_SECONDS,
    ),
    { optional: true, description: 'How long the old secret keeps working.' },
  )
  overlapSeconds?: number;
}

export class InboundDeliveryQuery extends PageQuery {
  @ChoiceField(INBOUND_OUTCOMES, { optional: true })
  outcome?: InboundDelivery['outcome'];
}
