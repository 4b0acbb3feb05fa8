import { ActionIcon, Button, Slider, Text } from '@mantine/core';
import type { RunStep } from '@playbus/contracts';
import {
  IconChevronLeft,
  IconChevronRight,
  IconPlayerPause,
  IconPlayerPlay,
} from '@tabler/icons-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { useKeys } from '../inbox/use-keys';
import classes from './runs.module.css';

const PACE_MS = 700;

interface ScrubberProps {
  steps: RunStep[];
  /** The place that is being replayed. Without one, the run is shown as it stands. */
  moment?: number;
  onMove(moment: number | undefined): void;
}

export function Scrubber({ steps, moment, onMove }: ScrubberProps): ReactNode {
  const last = steps.length - 1;
  const at = moment ?? last;
  const [isPlaying, setPlaying] = useState(false);
  const move = (to: number): void => {
    setPlaying(false);
    if (last >= 0) onMove(Math.min(Math.max(to, 0), last));
  };
  const play = (): void => {
    if (!isPlaying && at >= last) move(0);
    setPlaying(!isPlaying);
  };
  const leave = (): void => {
    setPlaying(false);
    onMove(undefined);
  };
  const tick = useEffectEvent(() => (at < last ? onMove(at + 1) : setPlaying(false)));
  useEffect(() => {
    const timer = isPlaying ? setInterval(() => tick(), PACE_MS) : undefined;
    return (): void => clearInterval(timer);
  }, [isPlaying]);
  useKeys({
    j: () => move(moment === undefined ? 0 : at + 1),
    k: () => move(at - 1),
    p: play,
    Escape: moment !== undefined && leave,
  });
  const Icon = isPlaying ? IconPlayerPause : IconPlayerPlay;
  const words = `${(at + 1).toLocaleString()} of ${steps.length.toLocaleString()}`;
  return (
    <div className={classes.scrubber} role="group" aria-label="Replay">
      <ActionIcon
        aria-label={isPlaying ? 'Pause' : 'Replay step by step'}
        disabled={last < 1}
        onClick={play}
      >
        <Icon size={15} />
      </ActionIcon>
      <ActionIcon
        variant="default"
        aria-label="Previous step"
        disabled={at <= 0}
        onClick={() => move(at - 1)}
      >
        <IconChevronLeft size={15} />
      </ActionIcon>
      <ActionIcon
        variant="default"
        aria-label="Next step"
        disabled={at >= last}
        onClick={() => move(at + 1)}
      >
        <IconChevronRight size={15} />
      </ActionIcon>
      <Slider
        flex={1}
        mx={6}
        size="sm"
        thumbLabel="Step of the replay"
        label={null}
        min={0}
        max={Math.max(last, 1)}
        disabled={last < 1}
        value={Math.max(at, 0)}
        onChange={move}
      />
      <Text size="xs" c="dimmed" style={{ fontVariantNumeric: 'tabular-nums' }}>
        {words}
      </Text>
      <Button size="compact-xs" variant="subtle" disabled={moment === undefined} onClick={leave}>
        Show all
      </Button>
    </div>
  );
}
