/** A refused connection to a name with several addresses has a code and no message. */
export function reasonOf(error: unknown): string {
  const { message, code } = error as NodeJS.ErrnoException;
  return (message || code || 'no reason was given').replace(/\.$/, '');
}
