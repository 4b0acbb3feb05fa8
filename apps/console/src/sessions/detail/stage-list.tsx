import { Badge, Box, Button, Group, Stack, Text } from '@mantine/core';
import type { Session } from '@playbus/contracts';
import type { ReactNode } from 'react';
import { canMove, CategoryIcon, gateWords } from '../stages';
import { useMove } from '../use-move';

export function StageList({ session }: { session: Session }): ReactNode {
  const { move, pending } = useMove();
  return (
    <Stack component="ol" gap={2} m={0} mx={-8} p={0}>
      {session.stages.map((stage) => {
        const isCurrent = stage.key === session.currentStage;
        return (
          <Group
            component="li"
            key={stage.key}
            gap="xs"
            p={8}
            wrap="nowrap"
            bdrs="md"
            bg={isCurrent ? 'var(--surface-hover)' : undefined}
            aria-current={isCurrent && 'step'}
          >
            <CategoryIcon category={stage.category} />
            <Box flex={1} miw={0} style={{ overflowWrap: 'anywhere' }}>
              <Text size="sm" fw={isCurrent ? 600 : 400}>
                {stage.name}
              </Text>
              <Text size="xs" c="dimmed">
                {isCurrent ? stage.goal : gateWords(stage)}
              </Text>
            </Box>
            {isCurrent && <Badge>Current</Badge>}
            {!isCurrent && canMove(session) && (
              <Button
                size="compact-xs"
                h={24}
                variant="default"
                aria-label={`Move to ${stage.name}`}
                loading={pending?.stage.key === stage.key}
                onClick={() => move({ session, stage })}
              >
                Move
              </Button>
            )}
          </Group>
        );
      })}
    </Stack>
  );
}
