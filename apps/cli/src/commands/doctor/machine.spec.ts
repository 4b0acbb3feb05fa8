import { judgeNode, judgeSpace } from './machine';

it('takes Node.js from 20.19', () => {
  const statuses = ['20.9.0', '20.19.0', '22.1.0'].map((version) => judgeNode(version).status);
  expect(statuses).toEqual(['fault', 'ok', 'ok']);
});

it('warns of a disk that fills, and faults one that is nearly full', () => {
  const statuses = [0.4, 4, 6].map((gib) => judgeSpace(gib * 2 ** 30, '/data').status);
  expect(statuses).toEqual(['fault', 'warning', 'ok']);
});
