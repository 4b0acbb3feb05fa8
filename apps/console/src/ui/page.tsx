import { Anchor, Box, Group, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { IconChevronLeft } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import classes from './page.module.css';

interface PageProps {
  title: string;
  description?: ReactNode;
  /** Beside the title, such as a status. */
  badge?: ReactNode;
  actions?: ReactNode;
  /** The page above this one. */
  back?: { to: string; label: string };
  /** Takes the window's whole width and height, for a canvas or panes that scroll by themselves. */
  fill?: boolean;
  children?: ReactNode;
}

/** The frame of every page: its heading, its actions and the title of the tab. */
export function Page(props: PageProps): ReactNode {
  const { title, description, badge, actions, back, fill, children } = props;
  useDocumentTitle(`${title} · Playbus`);
  return (
    <div className={classes.page} data-fill={fill || undefined}>
      <Group justify="space-between" align="flex-end" gap="sm">
        <Box miw={0}>
          {back && (
            <Anchor component={Link} to={back.to} c="dimmed" size="xs" className={classes.back}>
              <IconChevronLeft size={14} aria-hidden />
              {back.label}
            </Anchor>
          )}
          <Group gap="sm">
            <Title order={1} className={classes.title}>
              {title}
            </Title>
            {badge}
          </Group>
          {description && (
            <Text component="div" c="dimmed" size="sm" mt={2}>
              {description}
            </Text>
          )}
        </Box>
        {actions && <Group gap="xs">{actions}</Group>}
      </Group>
      {children}
    </div>
  );
}
