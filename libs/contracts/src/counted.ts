/** `1 run`, `2 runs`. Only for a noun whose plural adds an s. */
export function counted(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}
