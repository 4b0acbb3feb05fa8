import { drawingOf } from '../flow/drawing';
import { outlineIn } from '../flow/graph-edits';
import { isLit, type Visit } from './lit-path';

const outline = outlineIn(`steps:
  - if: late
    then: [{ say: Late }]
    elif: [{ if: early, then: [] }]
  - end: Done
`);

function lit(...steps: Visit[]) {
  const visits = new Map(steps.map((step) => [step.nodeId, [step]]));
  return drawingOf(outline)
    .arrows.filter((arrow) => isLit(arrow, outline, visits))
    .map(({ exit, to }) => exit?.label ?? to);
}

const tested = (nodeId: string, result: boolean): Visit => ({
  nodeId,
  status: 'completed',
  output: { result },
});

it('lights the branch that was taken, of two that lead to the same step', () => {
  const end: Visit = { nodeId: 'end', status: 'completed' };
  expect(lit(tested('if', false), tested('if_2', true), end)).toEqual(['step-if', 'Else if early']);
  expect(lit(tested('if', false), tested('if_2', false), end)).toEqual(['step-if', 'Else']);
});

it('stops at a step that failed', () => {
  expect(lit(tested('if', true), { nodeId: 'say', status: 'failed' })).toEqual(['step-if', 'Then']);
});
