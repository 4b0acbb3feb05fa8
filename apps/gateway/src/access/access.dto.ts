import { KEY_KINDS, type KeyKind, type Role, ROLES, type Scope, SCOPES } from '@playbus/contracts';
import { isUuid } from '@playbus/event-store';
import { isEmail, isTimeZone } from 'class-validator';
import { BooleanField, ChoiceField, Field, MustBe, TextField, WorkspaceDto } from '../edge/dto';

/** A name stands wherever an id can, so it must not look like one. */
function NameField(pattern: RegExp, expectation: string): PropertyDecorator {
  const isName = (value: unknown): boolean =>
    typeof value === 'string' && pattern.test(value) && !isUuid(value);
  return Field({ type: String }, MustBe(`${expectation}, and not a UUID`, isName), {
    description: 'Unique, whatever its letter case.',
  });
}

export class NewWorkspaceDto extends WorkspaceDto {
  @NameField(/^(?!\s)\P{Cc}{1,100}(?<!\s)$/u, 'a line of 1 to 100 characters with no outer spaces')
  name!: string;
}

function ZoneField(): PropertyDecorator {
  return Field(
    { type: String },
    MustBe(
      'an IANA time zone, such as Europe/Lisbon',
      (value) => typeof value === 'string' && value !== '' && isTimeZone(value),
    ),
    { optional: true },
  );
}

export class UserChangeDto extends WorkspaceDto {
  @ChoiceField(ROLES, { optional: true })
  role?: Role;

  @ZoneField()
  timezone?: string;

  @BooleanField({ optional: true, description: 'Stops their keys, sign-ins and runs.' })
  disabled?: boolean;
}

export class NewUserDto extends WorkspaceDto {
  @ChoiceField(ROLES)
  role!: Role;

  @NameField(
    /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,99}$/u,
    '1 to 100 letters, digits, dots, hyphens or underscores that start with a letter or digit',
  )
  handle!: string;

  @Field(
    { type: String, format: 'email' },
    MustBe('an email address', (value) => isEmail(value, { require_tld: false })),
  )
  email!: string;

  @ZoneField()
  timezone?: string;
}

export class NewKeyDto extends WorkspaceDto {
  @ChoiceField(KEY_KINDS)
  kind!: KeyKind;

  @Field(
    { type: String, isArray: true, enum: SCOPES },
    MustBe(
      `a list of one or more of ${SCOPES.join(', ')}`,
      (scopes) =>
        Array.isArray(scopes) &&
        scopes.length > 0 &&
        scopes.every((scope) => SCOPES.includes(scope as Scope)),
    ),
  )
  scopes!: Scope[];

  @TextField({ optional: true, description: "An id, handle or email. Defaults to the maker's." })
  override userId?: string = undefined;

  @TextField({ optional: true, description: 'What the key is for.' })
  name?: string;
}
