import { Text } from '@mantine/core';
import { memo, type ReactNode, useCallback, useEffect, useRef } from 'react';
import { nameOf } from '../editor/flow/kinds';
import type { Outline } from '../editor/flow/outline';
import { statusColour } from '../ui/status-badge';
import type { Row } from './course';
import { durationWords } from './duration';
import classes from './runs.module.css';

interface TimelineProps {
  rows: Row[];
  outline?: Outline;
  place: number;
  /** What comes after it is dimmed. */
  moment?: number;
  onSelect(place: number): void;
}

export function Timeline({
  rows,
  outline,
  place,
  moment = Infinity,
  onSelect,
}: TimelineProps): ReactNode {
  const list = useRef<HTMLOListElement>(null);
  const latest = useRef(onSelect);
  useEffect(() => {
    latest.current = onSelect;
  });
  const select = useCallback((to: number) => latest.current(to), []);
  useEffect(() => {
    // Not `scrollIntoView`, which on a phone would also scroll the graph away.
    const row = list.current?.querySelector<HTMLElement>('[aria-current]');
    if (!list.current || !row) return;
    const { scrollTop, clientHeight } = list.current;
    const least = row.offsetTop + row.offsetHeight - clientHeight;
    list.current.scrollTop = Math.min(Math.max(scrollTop, least), row.offsetTop);
  }, [place]);
  const fromMs = rows[0]?.startMs ?? 0;
  const toMs = rows.reduce(
    (most, { startMs, endMs }) => Math.max(most, endMs ?? startMs),
    fromMs + 1,
  );
  return (
    <ol className={classes.timeline} aria-label="Timeline" ref={list}>
      {rows.length === 0 && (
        <Text component="li" size="sm" c="dimmed" p="sm">
          No step has run.
        </Text>
      )}
      {rows.map((row) => {
        const step = outline?.byId.get(row.nodeId);
        return (
          <Line
            key={row.places[0]}
            row={row}
            name={step && nameOf(step)}
            fromMs={fromMs}
            spanMs={toMs - fromMs}
            isCurrent={row.places.includes(place)}
            isAhead={(row.places[0] ?? 0) > moment}
            onSelect={select}
          />
        );
      })}
    </ol>
  );
}

interface LineProps {
  row: Row;
  name?: string;
  fromMs: number;
  spanMs: number;
  isCurrent: boolean;
  isAhead: boolean;
  onSelect(place: number): void;
}

const Line = memo(function Line(props: LineProps): ReactNode {
  const { row, name, fromMs, spanMs, isCurrent, isAhead, onSelect } = props;
  const { nodeId, depth, places, status, failed, startMs, endMs } = row;
  const share = (ms: number): string => `${(100 * ms) / spanMs}%`;
  const colour = isAhead
    ? 'var(--mantine-color-default-border)'
    : `var(--mantine-color-${statusColour(status)}-text)`;
  return (
    <li>
      <button
        className={classes.line}
        aria-current={isCurrent || undefined}
        data-ahead={isAhead || undefined}
        onClick={() => onSelect(places[0] ?? 0)}
      >
        <span className={classes.name} style={{ paddingLeft: depth * 14 }}>
          <span
            className={classes.dot}
            style={{ background: colour }}
            role="img"
            aria-label={status}
          />
          {name ?? nodeId}{' '}
          <small>
            {name && nodeId}
            {depth > 0 && ` × ${places.length.toLocaleString()}`}
            {depth > 0 && failed > 0 && `, ${failed.toLocaleString()} failed`}
          </small>
        </span>
        <span className={classes.track}>
          <span
            style={{
              background: colour,
              left: share(startMs - fromMs),
              width: share((endMs ?? fromMs + spanMs) - startMs),
            }}
          />
        </span>
        <small>{endMs === null ? status : durationWords(endMs - startMs)}</small>
      </button>
    </li>
  );
});
