/** A blank one counts as unset. */
export function setting(name: string): string | undefined {
  return process.env[name]?.trim() || undefined;
}
