import { begin, record, redo, undo } from './history';

it('undoes a burst of typing at once, and what came after a pause by itself', () => {
  const typed = [
    ['a', 0],
    ['ab', 300],
    ['abc', 5000],
  ].reduce(
    (history, [text, time]: any) => record(history, text, { field: 'name', time }),
    begin(''),
  );
  expect(undo(typed).text).toBe('ab');
  expect(undo(undo(typed)).text).toBe('');
  expect(redo(undo(typed)).text).toBe('abc');
});

it('has nothing to redo after a new change', () => {
  const changed = record(undo(record(begin('a'), 'b')), 'c');
  expect(redo(changed).text).toBe('c');
});
