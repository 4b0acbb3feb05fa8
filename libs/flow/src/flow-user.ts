import type { JsonObject, User } from '@playbus/contracts';

/** What a flow reads as `user`. */
export function flowUser({
  id,
  handle,
  email,
  timezone,
}: Pick<User, 'id' | 'handle' | 'email' | 'timezone'>): JsonObject {
  return { id, handle, email, timezone };
}
