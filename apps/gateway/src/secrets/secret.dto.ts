import { SECRET_NAME } from '@playbus/contracts';
import { readHostEntry } from '@playbus/outbound';
import { Field, MustBe, WorkspaceDto } from '../edge/dto';

/** Masking anything shorter would garble every answer. */
const MIN_VALUE = 4;
const MAX_VALUE = 16_384;
const MAX_HOSTS = 50;

function isHost(host: unknown): boolean {
  return typeof host === 'string' && host.length <= 260 && readHostEntry(host) !== undefined;
}

export class SecretDto extends WorkspaceDto {
  @Field(
    { type: String, pattern: SECRET_NAME.source },
    MustBe(
      'up to 64 letters, digits, "_" and "-", not starting with "-"',
      (name) => typeof name === 'string' && SECRET_NAME.test(name),
    ),
    { description: 'A step reads it as `{{ secrets.<name> }}`.' },
  )
  name!: string;

  @Field(
    {
      type: String,
      format: 'password',
      writeOnly: true,
      minLength: MIN_VALUE,
      maxLength: MAX_VALUE,
    },
    MustBe(
      `text of ${MIN_VALUE} to ${MAX_VALUE} characters`,
      (value) =>
        typeof value === 'string' && value.trim().length >= MIN_VALUE && value.length <= MAX_VALUE,
    ),
  )
  value!: string;

  @Field(
    { type: [String], minItems: 1, maxItems: MAX_HOSTS },
    MustBe(
      `a list of 1 to ${MAX_HOSTS} hosts without scheme or path, such as api.example.com, api.example.com:8443 or *.example.com`,
      (hosts) =>
        Array.isArray(hosts) &&
        hosts.length > 0 &&
        hosts.length <= MAX_HOSTS &&
        hosts.every(isHost),
    ),
    { description: 'The only hosts that it is ever sent to.' },
  )
  hosts!: string[];
}
