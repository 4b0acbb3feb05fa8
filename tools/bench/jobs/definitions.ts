import { stringify } from 'yaml';
import { times } from '../driver';
import { type Job, plainSteps } from '../job';

export const DEFINITIONS: Job[] = ['validate', 'apply'].map((route) => ({
  name: `${route}, by playbooks`,
  size: 50,
  worth: route === 'apply' ? 5 : 3,
  prepare: async (driver, size) => {
    const playbook = (n: number): string => {
      const trigger = { type: 'event', event_name: `bench.kind${n}` };
      return stringify({ name: `Playbook ${n}`, trigger, steps: plainSteps(driver) });
    };
    const source = times(size, playbook).join('---\n');
    return () => driver.post(`/${route}`, { source });
  },
}));
