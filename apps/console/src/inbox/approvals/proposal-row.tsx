import { Checkbox, Group, Text } from '@mantine/core';
import type { ReviewedProposal } from '@playbus/contracts';
import { type ReactNode, useEffect, useRef } from 'react';
import { Link, type To } from 'react-router';
import { RelativeTime } from '../../ui/relative-time';
import { StatusBadge } from '../../ui/status-badge';
import { kindOf } from '../actions/words';
import classes from '../inbox.module.css';
import { useTitles } from './use-titles';

interface ProposalRowProps {
  proposal: ReviewedProposal;
  to: To;
  isOpen: boolean;
  isSelected: boolean;
  onToggle(): void;
}

export function ProposalRow({
  proposal,
  to,
  isOpen,
  isSelected,
  onToggle,
}: ProposalRowProps): ReactNode {
  const { status, step, createdAt, canDecide, needsEdit } = proposal;
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isOpen) row.current?.scrollIntoView({ block: 'nearest' });
  }, [isOpen]);
  const title = useTitles()(proposal);
  const about = [kindOf(proposal), step?.definitionName, canDecide && needsEdit && 'Needs an edit'];
  return (
    <li className={classes.row} ref={row}>
      <Checkbox
        size="xs"
        mt={2}
        aria-label={`Select ${title}`}
        disabled={!canDecide}
        checked={isSelected}
        onChange={onToggle}
      />
      <Link to={to} className={classes.opener} aria-current={isOpen || undefined}>
        <Text size="sm" fw={500} lineClamp={2}>
          {title}
        </Text>
        <Group gap="xs" wrap="nowrap" mt={2}>
          <Text size="xs" c="dimmed" truncate flex={1}>
            {about.filter(Boolean).join(' · ')}
          </Text>
          {status !== 'pending' && <StatusBadge status={status} />}
          <Text size="xs" c="dimmed">
            <RelativeTime time={createdAt} />
          </Text>
        </Group>
      </Link>
    </li>
  );
}
