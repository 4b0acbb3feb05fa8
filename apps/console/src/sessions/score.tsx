import { Badge } from '@mantine/core';
import type { Session } from '@playbus/contracts';
import type { ReactNode } from 'react';

/** A session's grade: how many of its required criteria have passed. */
export function Score({ session }: { session: Session }): ReactNode {
  const required = session.criteria.filter((criterion) => criterion.required);
  if (required.length === 0) return null;
  const passed = required.filter(({ status }) => status === 'passed').length;
  const failed = required.filter(({ status }) => status === 'failed').length;
  return (
    <Badge color={failed ? 'red' : passed === required.length ? 'green' : 'gray'} miw="max-content">
      {passed} of {required.length} met{failed > 0 && `, ${failed} failed`}
    </Badge>
  );
}
