import type { PathSegments, Problem } from '@playbus/contracts';
import { ParseProblem, parseTemplate, references } from '@playbus/expressions';
import { MISPLACED_SECRET } from '../../compile/secrets';
import { error } from '../problems';
import type { Fields } from '../schema/documents';

/** The names in a message are filled by whichever step uses it, so only its syntax is checked, and that it has no secret. */
export function checkMessages({ subject, body, templates = {} }: Fields): Problem[] {
  const check = (message: Pick<Fields, 'subject' | 'body'>, at: PathSegments): Problem[] =>
    (['subject', 'body'] as const).flatMap((part) => {
      const parsed = parseTemplate(message[part] ?? '');
      if (parsed instanceof ParseProblem) return [parsed.toProblem([...at, part])];
      const [code, reason, hint] = MISPLACED_SECRET;
      const hasSecret = references(parsed).some(({ path }) => path[0] === 'secrets');
      return hasSecret ? [error(code, [...at, part], reason, hint)] : [];
    });
  return [
    ...check({ subject, body }, []),
    ...Object.entries(templates).flatMap(([name, message]) => check(message, ['templates', name])),
  ];
}
