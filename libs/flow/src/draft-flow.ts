import type { Json, Limits } from '@playbus/contracts';
import { Findings } from './compile/context';
import type { Draft } from './compile/draft';
import { readGraph } from './compile/read-graph';
import { readSequence } from './compile/read-sequence';

/** The steps and edges as the compiler reads them, errors or not, for whoever draws a flow. */
export function draftFlow(
  shape: 'graph' | 'sequence',
  flow: Json,
  limits: Limits,
): Draft | undefined {
  return (shape === 'graph' ? readGraph : readSequence)(flow, new Findings({ limits }));
}
