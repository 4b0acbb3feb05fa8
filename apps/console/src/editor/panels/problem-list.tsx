import { Stack, Text, UnstyledButton } from '@mantine/core';
import type { Problem } from '@playbus/contracts';
import { IconAlertCircle, IconAlertTriangle, IconCircleCheck } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Empty } from '../../ui/states';
import { stepOf } from '../editing/analysis';
import { useEditor } from '../editing/editor';
import classes from '../editor.module.css';

export function ProblemList({ problems }: { problems: Problem[] }): ReactNode {
  const { outline, goTo } = useEditor();
  if (problems.length === 0) return null;
  return (
    <Stack gap={6}>
      {problems.map((problem, index) => {
        const { severity, message, hint, line } = problem;
        const Mark = severity === 'error' ? IconAlertCircle : IconAlertTriangle;
        const place = [stepOf(outline, problem), line && `line ${line}`]
          .filter(Boolean)
          .join(' · ');
        return (
          <UnstyledButton
            key={index}
            className={classes.problem}
            data-severity={severity}
            onClick={() => goTo(problem)}
          >
            <Mark size={16} role="img" title={severity} />
            <span>
              {message}
              <Text component="span" display="block" size="xs" c="dimmed">
                {[hint, place].filter(Boolean).join(' · ')}
              </Text>
            </span>
          </UnstyledButton>
        );
      })}
    </Stack>
  );
}

export function ProblemsPanel(): ReactNode {
  const { problems } = useEditor();
  if (problems.length === 0) return <Empty icon={IconCircleCheck} title="No problems" />;
  return (
    <ProblemList problems={problems.toSorted((a, b) => a.severity.localeCompare(b.severity))} />
  );
}
