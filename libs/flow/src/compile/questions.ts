import { type Json, type JsonObject, memberOf } from '@playbus/contracts';
import type { Place } from '../interpreter/state';
import type { Site } from './blocks';
import type { Findings } from './context';
import { lineage } from './directory';

/** Adds to the input of an `ask` what its variable expects, and the value that it has already. */
export function compileAsk({ step, node, loop }: Site, findings: Findings): void {
  const name = step.source.into;
  if (typeof name !== 'string') return;
  findings.asked.add(name);
  const { type = 'any', options, secure } = findings.context.declarations?.get(name) ?? {};
  const expects = { type, ...(options && { options }), ...(secure && { secure }) };
  // Items share the variable, so none may be asked while another still needs its answer.
  for (const around of lineage(loop))
    Object.assign(around.node, { keepsPlaces: true, concurrency: 1 });
  const { resolve } = node;
  node.resolve = (place): JsonObject => {
    const known = knownValue(place, name);
    return { ...resolve(place), expects, ...(known !== undefined && { known }) };
  };
}

/** What was answered for one item of a loop says nothing of another. */
function knownValue({ state, frame }: Place, name: string): Json | undefined {
  const value = memberOf(state.variables, name);
  if (value === null || value === '') return undefined;
  const [here = '', there = ''] = [frame.key, state.answered?.get(name)?.in];
  return here.startsWith(there) || there.startsWith(here) ? value : undefined;
}
