import { DEFAULT_LIMITS } from '@playbus/contracts';
import { stepCatalog, validateFiles } from '@playbus/flow';
import { graphReference, languageReference } from './language';

const reference = languageReference();

it('teaches by an example that is valid', () => {
  const source = /^name: [^]*?\n\n/m.exec(reference)?.[0] ?? '';
  expect(validateFiles([{ source }], DEFAULT_LIMITS)).toEqual([]);
});

it('has every step of a sequence, the triggers and the guardrails', () => {
  for (const { shapes, summary } of stepCatalog())
    if (shapes.includes('sequence')) expect(reference).toContain(summary);
  expect(reference).toContain('{type*: schedule, cron*: string');
  expect(reference).toContain('rate_limit_per_recipient');
});

it('has every other step in the part on graphs', () => {
  for (const { summary } of stepCatalog()) expect(reference + graphReference()).toContain(summary);
});
