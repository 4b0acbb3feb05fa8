import type { JsonObject } from '@playbus/contracts';
import { type ReactNode, useMemo } from 'react';
import { outlineOf } from './flow/outline';
import { Canvas } from './graph/canvas';
import type { Visit } from './graph/lit-path';

interface FlowGraphProps {
  /** A version's document, in either shape. */
  document: JsonObject;
  /** A run's steps, or those up to some moment. The path that they took is lit. */
  steps?: Visit[];
  /** A step's id. It is kept in view. */
  selected?: string;
  onSelect?(stepId: string): void;
}

/** A flow to look at. It fills its parent, which needs a height. */
export function FlowGraph({ document, steps, selected, onSelect }: FlowGraphProps): ReactNode {
  const outline = useMemo(() => outlineOf(document), [document]);
  const visits = useMemo(() => steps && Map.groupBy(steps, ({ nodeId }) => nodeId), [steps]);
  // An `elif` is a step to a run, and a branch of its If here.
  const owner = outline.steps.find(({ elifs }) => elifs.some(({ id }) => id === selected));
  return (
    <Canvas
      outline={outline}
      visits={visits}
      selected={owner?.id ?? selected}
      onSelect={onSelect}
    />
  );
}
