import { checkGoal, renderGoal } from './goal';

it('fills both spellings of a param, once', () => {
  const goalTemplate = 'Moor {boat} at @{arg:berth:number}';
  expect(checkGoal(goalTemplate, ['boat', 'berth'])).toEqual([]);
  expect(renderGoal({ goalTemplate, name: 'Moor' }, { boat: '{berth}', berth: 4 })).toBe(
    'Moor {berth} at 4',
  );
});

it('refuses an undeclared param in either', () => {
  const codes = checkGoal('{a} @{arg:b:text}', []).map(({ code }) => code);
  expect(codes).toEqual(['undeclared_param', 'undeclared_param']);
});
