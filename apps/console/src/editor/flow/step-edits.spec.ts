import { STEP_KINDS } from '@playbus/steps';
import { completing, completionsFor } from './completions';
import { drawingOf } from './drawing';
import { exitsOf } from './exits';
import { fieldValue, setField } from './fields';
import { outlineIn } from './graph-edits';
import { paletteOf } from './kinds';
import { type Lane, lanesOf } from './lanes';
import { renameStep } from './references';
import { addStep, blankStep, connect, defaultSlot, moveStep, removeStep } from './step-edits';

const SEQUENCE = `steps:
  - tool: query_collection # the late ones
    collection: rentals
  - id: many
    if: step1.count > 9
    then:
      - say: Many
    elif:
      - if: step1.count > 0
        then: [{ wait: 2h }]
  - end: Found {{ step1.count }}
`;

const GRAPH = `flowDefinition:
  nodes:
    - { id: start, type: trigger }
    - { id: hot, type: condition, data: { expression: 1 > 0 } }
    - { id: warn, type: output, data: { outputType: notification, config: { body: Warm } } }
    - { id: log, type: say, data: { message: Done } }
  edges:
    - { source: start, target: hot } # always
    - { source: hot, target: warn, sourceHandle: 'yes' }
    - { source: hot, target: log, sourceHandle: 'no' }
    - { source: warn, target: log }
`;

const at = (text: string, id: string) => {
  const outline = outlineIn(text);
  return [text, outline, outline.byId.get(id)!] as const;
};
const listed = (lane: Lane) =>
  lane.items.flatMap(({ step, lanes }) => [step.id, ...lanes.map(listed)]);
const sequenceOf = (text: string) => {
  const lane = lanesOf(outlineIn(text));
  return typeof lane === 'string' ? lane : listed(lane);
};

it('draws an If as one box, with an arrow for each branch and one for else', () => {
  const arrows = drawingOf(outlineIn(SEQUENCE)).arrows.filter(({ from }) => from === 'step-many');
  expect(arrows.map(({ exit, to }) => [exit?.label, to])).toEqual([
    ['Then', 'step-say'],
    ['Else if step1.count > 0', 'step-wait'],
    ['Else', 'step-end'],
  ]);
});

it.each([
  ['sequence', SEQUENCE],
  ['graph', GRAPH],
] as const)(
  'adds every kind of the palette to a %s, and removes it without a trace',
  (shape, text) => {
    const outline = outlineIn(text);
    const slot = defaultSlot(outline, outline.steps[0]);
    for (const kind of paletteOf(shape).filter(({ type }) => !['end', 'fail'].includes(type))) {
      const step = blankStep(outline, kind);
      const added = at(addStep(text, outline, slot, step), step.id as string);
      expect(added[2].kind?.type).toBe(kind.type);
      expect(removeStep(...added)).toBe(text);
    }
  },
);

describe('what names a step', () => {
  it('follows it when its number changes', () => {
    const added = addStep(SEQUENCE, outlineIn(SEQUENCE), { at: ['steps', 0] }, { say: 'Hi' });
    expect(added).toBe(SEQUENCE.replaceAll('step1', 'step2').replace('\n', '\n  - say: Hi\n'));
  });

  it('uses its id once it is nested', () => {
    const moved = moveStep(...at(SEQUENCE, 'query_collection'), { at: ['steps', 1, 'then', 0] });
    expect(moved).toContain('Found {{ steps.query_collection.count }}');
    expect(moved).toContain('# the late ones');
  });

  it('does not pass to a twin when it is removed', () => {
    const twins = 'steps:\n  - tool: fetch\n  - tool: fetch\n  - say: "{{ steps.fetch.body }}"\n';
    expect([...outlineIn(removeStep(...at(twins, 'fetch'))).byId.keys()]).toEqual([
      'fetch_2',
      'say',
    ]);
  });

  it('follows a new id, in edges too', () => {
    expect(renameStep(...at(GRAPH, 'hot'), 'warm')).toBe(GRAPH.replaceAll('hot', 'warm'));
  });
});

describe('the sequence of a flow', () => {
  it('nests the branches of a graph that meet again', () => {
    expect(sequenceOf(GRAPH)).toEqual(['start', 'hot', ['warn'], [], 'log']);
  });

  it('changes by rewiring a graph', () => {
    const slot = { from: [{ source: 'hot', port: 'no' }], to: 'log' };
    expect(sequenceOf(moveStep(...at(GRAPH, 'warn'), slot))).toEqual([
      'start',
      'hot',
      [],
      ['warn'],
      'log',
    ]);
  });

  it.each([
    [SEQUENCE, 'say', 'query_collection', 'jumps'],
    [GRAPH, 'log', 'hot', 'loops'],
    [GRAPH, 'start', 'log', 'branches'],
  ])('is given up after an arrow that no list can show (%#)', (text, from, to, obstacle) => {
    const [, outline, step] = at(text, from);
    const edited = connect(text, outline, step, exitsOf(outline, step)[0], outline.byId.get(to)!);
    expect(sequenceOf(edited)).toBe(obstacle);
  });
});

it('writes a field where its author did', () => {
  expect(setField(...at(GRAPH, 'warn'), 'body', 'Cold')).toBe(GRAPH.replace('Warm', 'Cold'));
  expect(setField(...at(SEQUENCE, 'wait'), 'duration', '3d')).toBe(SEQUENCE.replace('2h', '3d'));
  expect(setField(...at(SEQUENCE, 'say'), 'message', undefined)).toBe(
    SEQUENCE.replace(' Many', ''),
  );
  const [, outline, wait] = at(setField(...at(SEQUENCE, 'wait'), 'event', 'bike.back'), 'wait');
  expect(['duration', 'event'].map((name) => fieldValue(outline, wait, name))).toEqual([
    '2h',
    'bike.back',
  ]);
});

it('completes the outputs of earlier steps, and of no later one', () => {
  const [, outline, step] = at(SEQUENCE, 'say');
  const all = completionsFor(outline, step);
  const outputs = Object.keys(STEP_KINDS.get('query_collection')!.output!);
  expect(all.map(({ name }) => name)).toContain(`steps.query_collection.${outputs[0]}`);
  expect(all.some(({ name }) => name.startsWith('steps.wait'))).toBe(false);
  expect(completing('See {{ cou', 10, all, false)).toMatchObject({
    from: 7,
    closing: ' }}',
    options: [{ name: 'steps.query_collection.count' }],
  });
  expect(completing('See cou', 7, all, false)).toBeUndefined();
});
