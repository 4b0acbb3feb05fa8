/** `stem`, or else `stem_2` and so on. */
export function freeName(stem: string, taken: string[]): string {
  let name = stem;
  for (let count = 2; taken.includes(name); count += 1) name = `${stem}_${count}`;
  return name;
}
