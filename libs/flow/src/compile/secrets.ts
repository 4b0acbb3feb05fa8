import { SECRET_NAME } from '@playbus/contracts';
import { children, type Expression, type Path } from '@playbus/expressions';
import type { Fault } from './step-references';

export const MISPLACED_SECRET: Fault = [
  'misplaced_secret',
  'A secret can only be sent, in the url, headers or body of a step that calls HTTP.',
  'Write it there as {{ secrets.name }}, with no pipe or operator: its value is not known until the call is made.',
];

/** The paths of a template's placeholders that hold a secret's name and nothing else. */
export function plainSecrets(template: Expression): Path[] {
  if (template.kind !== 'placeholder') return children(template).flatMap(plainSecrets);
  if (template.inner.kind !== 'path') return [];
  const { path } = template.inner;
  const [root, name] = path;
  const isPlain =
    root === 'secrets' && path.length === 2 && typeof name === 'string' && SECRET_NAME.test(name);
  return isPlain ? [path] : [];
}
