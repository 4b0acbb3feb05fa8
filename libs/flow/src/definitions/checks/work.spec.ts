import type { Fields } from '../schema/documents';
import { checkWork } from './work';

const stage = (key: string, rest = {}) => ({ key, name: key, category: 'started', ...rest });
const criterion = (check: object) => ({ key: 'dry', statement: 'It is dry', check });
const human = { gate: { kind: 'human' } };
const verb = (capability: string, rest = {}) => ({
  criteria: [criterion({ kind: 'capability', capability, ...rest })],
});

it.each([
  [{ stages: [stage('a'), stage('b', { ...human, onFail: { toStage: 'a' } })] }, []],
  [
    { stages: [stage('a'), stage('b', { ...human, onFail: { toStage: 'c' } })] },
    ['error unknown_stage'],
  ],
  [
    { stages: [stage('a'), stage('b', { ...human, onFail: { toStage: 'b' } })] },
    ['error invalid_field'],
  ],
  [{ stages: [stage('a'), stage('b', { onFail: { toStage: 'a' } })] }, ['error missing_field']],
  [{ stages: [stage('a', human)] }, ['warning idle_gate']],
  [{ stages: [stage('a'), stage('b', { gate: { kind: 'check' } })] }, ['warning idle_gate']],
  [
    { ...verb('entity.related'), stages: [stage('a', verb('entity.related'))] },
    ['error duplicate_key'],
  ],
  [verb('entity.look_up', { where: { wet: false } }), []],
  [verb('entity.look_up'), ['error missing_field']],
  [verb('weather.read'), ['warning unknown_verb']],
  [{ criteria: [criterion({ kind: 'human', where: { wet: false } })] }, ['error invalid_field']],
])('%j has the problems %j', (fields, expected) => {
  const problems = checkWork(fields as Fields);
  expect(problems.map(({ severity, code }) => `${severity} ${code}`)).toEqual(expected);
});
