import { type Simulation, type SimulationWish, stringifyJson } from '@playbus/contracts';
import type { Api } from './api';
import { eventually } from './eventually';
import { ok } from './flows';

export function finished(api: Api, id: string): Promise<Simulation> {
  return eventually(async () => {
    const simulation = await ok(api.get(`/simulations/${id}`));
    return simulation.status !== 'running' && simulation;
  }, 60_000);
}

/** The report of a simulation that completes. A `source` may be an object. */
export async function simulate(
  api: Api,
  { source, ...wish }: Omit<SimulationWish, 'source'> & { source?: string | object },
): Promise<Simulation> {
  const text = typeof source === 'object' ? stringifyJson(source) : source;
  const { id } = await ok(api.post('/simulations', { ...wish, source: text }));
  const simulation = await finished(api, id);
  if (simulation.status !== 'completed') throw new Error(`It failed: ${simulation.error}`);
  return simulation;
}
