import { type Problem, type SimulatedOutcome, stringifyJson } from '@playbus/contracts';

export type List = SimulatedOutcome | 'change';

export interface Entry {
  list: List;
  /** Its place among all of the simulation's entries. */
  place: number;
  body: string;
}

/** How many entries each list keeps. The figures count them all. */
const KEPT: Record<List, number> = {
  draft: 100_000,
  approval: 100_000,
  performed: 10_000,
  blocked: 10_000,
  change: 10_000,
};
const LIST_CHARACTERS = 200_000_000;
const BATCH_CHARACTERS = 256 * 1024;

/** The entries of a simulation's lists, on their way to its table. */
export class Lists {
  private waiting: Entry[] = [];
  private waitingCharacters = 0;
  private places = 0;
  private readonly sizes = new Map<List, { entries: number; characters: number; cut: boolean }>();

  add(list: List, describe: () => unknown): void {
    const size = this.sizes.get(list) ?? { entries: 0, characters: 0, cut: false };
    size.cut ||= size.entries >= KEPT[list] || size.characters >= LIST_CHARACTERS;
    if (size.cut) return;
    const body = stringifyJson(describe());
    size.entries++;
    size.characters += body.length;
    this.sizes.set(list, size);
    this.waiting.push({ list, place: ++this.places, body });
    this.waitingCharacters += body.length;
  }

  get hasBatch(): boolean {
    return this.waitingCharacters >= BATCH_CHARACTERS;
  }

  take(): Entry[] {
    const entries = this.waiting;
    [this.waiting, this.waitingCharacters] = [[], 0];
    return entries;
  }

  problems(): Problem[] {
    return [...this.sizes]
      .filter(([, { cut }]) => cut)
      .map(([list, { entries }]) => ({
        severity: 'warning',
        code: 'list_cut_short',
        message: `Only the first ${entries} entries of the list "${list}" are kept. The figures count all.`,
      }));
  }
}
