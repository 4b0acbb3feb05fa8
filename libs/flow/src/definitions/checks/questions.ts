import type { Problem, Trigger } from '@playbus/contracts';
import type { Compiled } from '../../compile/context';
import type { Input } from '../inputs';
import { error, warning } from '../problems';

/** A run can start without a value that a question covers. */
export function lessAsked(inputs: Input[], compiled: Compiled | undefined): Input[] {
  return inputs.map((input) =>
    compiled?.asked.has(input.name) ? { ...input, required: false } : input,
  );
}

export function checkQuestions(
  inputs: Input[],
  triggers: Trigger[],
  compiled: Compiled | undefined,
): Problem[] {
  const given = new Set(
    triggers.flatMap((one) => (one.type === 'manual' ? [] : Object.keys(one.params ?? {}))),
  );
  return inputs.flatMap((input) => {
    const { name, at, secure, required } = input;
    const isWritten = (input.default ?? null) !== null || given.has(name);
    if (secure && isWritten) {
      const message = `"${name}" is secure, so the definition cannot give it a value: that is stored as written.`;
      return [error('secure_misused', at, message, 'Ask for it, or use a secret.')];
    }
    if (secure && (input.type as string) === 'document')
      return [error('secure_misused', at, 'A document cannot be secure.')];
    if (at[0] !== 'variables' || required || isWritten || !compiled?.unfilled.has(name)) return [];
    const message = `A step reads "${name}" before any asks for it, so a run that starts without it has no value there.`;
    const hint = `Add an "ask" with "into: ${name}", a default, or "required: true".`;
    return [warning('missing_question', at, message, hint)];
  });
}
