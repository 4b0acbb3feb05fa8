import type { PathSegments, Problem } from '@playbus/contracts';
import { ParseProblem, parseTemplate } from '@playbus/expressions';
import type { Fields } from '../schema/documents';

/** The names in a message are filled by whichever step uses it, so only its syntax is checked. */
export function checkMessages({ subject, body, templates = {} }: Fields): Problem[] {
  const check = (message: Pick<Fields, 'subject' | 'body'>, at: PathSegments): Problem[] =>
    (['subject', 'body'] as const).flatMap((part) => {
      const parsed = parseTemplate(message[part] ?? '');
      return parsed instanceof ParseProblem ? [parsed.toProblem([...at, part])] : [];
    });
  return [
    ...check({ subject, body }, []),
    ...Object.entries(templates).flatMap(([name, message]) => check(message, ['templates', name])),
  ];
}
