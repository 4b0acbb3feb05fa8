import type { Driver } from './driver';

export interface Job {
  name: string;
  /** The items of the small input. The large one has ten times as many. */
  size: number;
  /** What one item should cost, in plain runs: a judgement, from the commits and bytes that it needs. */
  worth: number;
  /** Sets the job up in an empty workspace, and gives the part that is timed. */
  prepare(driver: Driver, size: number): Promise<() => Promise<unknown>>;
}

/** A plain run: it computes a value, tests it and posts it. */
export function plainSteps({ sink }: Driver, number = 'trigger.payload.data.n'): object[] {
  return [
    { set: { twice: `{{ ${number} * 2 }}` } },
    {
      if: 'twice >= 0',
      then: [{ tool: 'fetch', method: 'POST', url: sink, body: { twice: '{{ twice }}' } }],
    },
  ];
}
