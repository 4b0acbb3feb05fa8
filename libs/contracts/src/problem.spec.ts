import { didYouMean } from './problem';

it('suggests a near name, but none that shares nothing with the slip', () => {
  expect(didYouMean('frist', ['first', 'last'])).toBe('Did you mean "first"?');
  expect(didYouMean('i', ['if'])).toBe('Did you mean "if"?');
  expect(didYouMean('x', ['if'])).toBeUndefined();
});
