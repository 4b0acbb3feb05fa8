import { Divider, Stack, Text } from '@mantine/core';
import { type ApplyResult, type Json, type SourceFile, stringifyJson } from '@playbus/contracts';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useClient } from '../../session/client';
import { hasRole, useMe } from '../../session/me';
import { Loaded } from '../../ui/states';
import { TextDifference } from '../../ui/text-difference';
import { labelOf } from './words';

const OUTCOMES: Record<ApplyResult['outcome'], string> = {
  created: 'is new',
  updated: 'changes',
  unchanged: 'stays as it is',
  refused: 'has errors, and stays as it is',
};

function linesOf({ changes = [] }: ApplyResult, side: 'before' | 'after'): string {
  return changes
    .filter((change) => change[side] !== undefined)
    .map((change) => `${change.path}: ${stringifyJson(change[side] as Json, 2)}\n`)
    .join('');
}

/** What proposed files would do to the definitions as they stand, from a dry run. */
export function AppliedChanges({ files }: { files: SourceFile[] }): ReactNode {
  const client = useClient();
  const mayApply = hasRole(useMe(), 'developer');
  const query = useQuery({
    queryKey: ['definitions', 'proposed-files', files],
    queryFn: () => client.apply(files, { dryRun: true }),
    enabled: mayApply,
  });
  if (!mayApply) return null;
  return (
    <Loaded query={query}>
      {({ results }) =>
        results.map((result, index) => (
          <Stack key={index} gap="xs">
            {index > 0 && <Divider />}
            <Text size="sm">
              {labelOf(result.kind)} <b>{result.name}</b> {OUTCOMES[result.outcome]}.
            </Text>
            {!!result.changes?.length && (
              <TextDifference before={linesOf(result, 'before')} after={linesOf(result, 'after')} />
            )}
          </Stack>
        ))
      }
    </Loaded>
  );
}
