import type { Session, Stage } from '@playbus/contracts';
import {
  IconCircle,
  IconCircleCheck,
  IconCircleDashed,
  IconCircleX,
  IconPlayerPause,
  IconProgress,
  type TablerIcon,
} from '@tabler/icons-react';
import type { ReactNode } from 'react';

export type Category = Stage['category'];

export const CATEGORIES: Record<Category, { label: string; icon: TablerIcon; colour: string }> = {
  backlog: { label: 'Backlog', icon: IconCircleDashed, colour: 'gray' },
  planned: { label: 'Planned', icon: IconCircle, colour: 'gray' },
  started: { label: 'Started', icon: IconProgress, colour: 'blue' },
  paused: { label: 'Paused', icon: IconPlayerPause, colour: 'yellow' },
  completed: { label: 'Completed', icon: IconCircleCheck, colour: 'green' },
  canceled: { label: 'Cancelled', icon: IconCircleX, colour: 'gray' },
};

export function stageOf({ stages, currentStage }: Session): Stage | undefined {
  return stages.find(({ key }) => key === currentStage);
}

/** An open session without stages is under way. */
export function categoryOf(session: Session): Category {
  return stageOf(session)?.category ?? 'started';
}

export function canMove({ status, gate, stages }: Session): boolean {
  return status === 'active' && gate === null && stages.length > 1;
}

export function gateWords({ gate }: Stage): string | undefined {
  return gate && (gate.kind === 'check' ? 'Needs passed criteria' : 'Needs approval');
}

export function CategoryIcon({ category }: { category: Category }): ReactNode {
  const { icon: Icon, colour } = CATEGORIES[category];
  return (
    <Icon
      size={16}
      color={`var(--mantine-color-${colour}-text)`}
      style={{ flex: 'none' }}
      aria-hidden
    />
  );
}
