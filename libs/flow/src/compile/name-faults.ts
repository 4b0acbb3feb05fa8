// What is said of a name that cannot be read.
import { didYouMean } from '@playbus/contracts';
import type { Path } from '@playbus/expressions';
import type { Fault } from './step-references';

export const OUTSIDE_LOOP: Fault = [
  'loop_ref_outside_loop_body',
  'This step is not in the body of a loop, so it has no "loop".',
  'In a graph, hang the body on the loop\'s "body" handle, and what follows on "done".',
];

export function unknownStep([root, next]: Path, ids: string[]): Fault {
  const name = root === 'steps' ? `${next ?? ''}` : root;
  if (!name) return ['unknown_step', '"steps" must be followed by the id of a step.'];
  return [
    'unknown_step',
    `No step is called "${name}".`,
    didYouMean(name, ids) ?? 'Give the step an "id", and use that.',
  ];
}

export function unknownName(name: string, known: string[], knowsAllConstants?: boolean): Fault {
  return [
    'unknown_name',
    knowsAllConstants
      ? `"${name}" is neither a variable nor a constant.`
      : `"${name}" is no variable, so it must be a constant of the workspace.`,
    (name === 'subject'
      ? 'A step reads its subject as trigger.record.'
      : didYouMean(name, known)) ??
      'Declare it as a variable or a constant. In a condition, text needs quotes.',
  ];
}

export function unsetVariable(name: string): Fault {
  return [
    'variable_not_set',
    `Nothing fills the variable "${name}" before this step.`,
    'Set it earlier, or declare it under "variables".',
  ];
}

export function unknownField(
  code: string,
  root: string,
  field: Path[number] | undefined,
  known: string[],
): Fault | undefined {
  if (field === undefined || known.includes(field as string)) return undefined;
  return [
    code,
    `"${root}" has no "${field ?? '[*]'}".`,
    didYouMean(`${field}`, known) ?? `It has ${known.join(' and ')}.`,
  ];
}
