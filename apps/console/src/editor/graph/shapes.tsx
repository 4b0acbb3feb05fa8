import { IconBolt } from '@tabler/icons-react';
import {
  type Edge,
  EdgeLabelRenderer,
  type EdgeProps,
  Handle,
  type Node,
  type NodeProps,
  Position,
} from '@xyflow/react';
import type { ReactNode } from 'react';
import type { Arrow, Box } from '../flow/drawing';
import { StepCard } from '../steps/step-card';
import classes from './graph.module.css';
import type { Route } from './layout';
import { isLit, statusOf } from './lit-path';
import { useScene } from './scene';

export type BoxNode = Node<{ box: Box; offsets: Map<string, number> }>;
export type ArrowEdge = Edge<{ arrow: Arrow; route: Route }>;

export function BoxShape({ data: { box, offsets } }: NodeProps<BoxNode>): ReactNode {
  const connects = useScene().onConnect !== undefined && box.step !== undefined;
  return (
    <>
      <Face box={box} />
      <Handle
        type="target"
        position={Position.Top}
        className={classes.handle}
        isConnectable={connects}
        isConnectableStart={false}
      />
      {[...offsets].map(([id, left]) => (
        <Handle
          key={id}
          id={id}
          type="source"
          position={Position.Bottom}
          className={classes.handle}
          style={{ left }}
          isConnectable={connects}
        />
      ))}
    </>
  );
}

function Face({ box: { role, step } }: { box: Box }): ReactNode {
  const { selected, onSelect, visits, problems, start } = useScene();
  if (step) {
    const isPassed = step.kind?.type === 'trigger' && visits?.size;
    return (
      <StepCard
        step={step}
        selected={step.id === selected}
        problems={problems?.get(step.id)}
        status={visits && (statusOf(visits.get(step.id)) ?? (isPassed ? 'fired' : null))}
        onClick={() => onSelect?.(step.id)}
      />
    );
  }
  if (role === 'stop') return <div className={classes.stop} />;
  if (role === 'finish') return <div className={classes.terminal}>Finish</div>;
  return <StartFace {...start} />;
}

export function StartFace(props: { label?: string; onClick?(): void }): ReactNode {
  const { label = 'Start', onClick } = props;
  const Tag = onClick ? 'button' : 'div';
  return (
    <Tag className={classes.terminal} onClick={onClick} title={label}>
      <IconBolt size={14} aria-hidden />
      <span>{label}</span>
    </Tag>
  );
}

export function ArrowShape({ data }: EdgeProps<ArrowEdge>): ReactNode {
  const { outline, visits, toolsOf } = useScene();
  const { arrow, route } = data as NonNullable<typeof data>;
  const lit = visits !== undefined && isLit(arrow, outline, visits);
  const label = arrow.exit?.label;
  const transform = `translate(-50%, -50%) translate(${route.middle.x}px, ${route.middle.y}px)`;
  return (
    <>
      <path
        d={route.path}
        className={classes.arrow}
        markerEnd={`url(#${lit ? 'lit-head' : 'arrow-head'})`}
        data-lit={lit || undefined}
        data-back={route.leadsBack || undefined}
      />
      <EdgeLabelRenderer>
        <div className={`${classes.middle} nopan`} style={{ transform }}>
          {label && (
            <span className={classes.label} title={label}>
              {label}
            </span>
          )}
          {toolsOf?.(arrow)}
        </div>
      </EdgeLabelRenderer>
    </>
  );
}

export function ArrowHeads(): ReactNode {
  const fills = { 'arrow-head': 'var(--arrow)', 'lit-head': 'var(--mantine-color-brand-5)' };
  return (
    <svg className={classes.heads} aria-hidden>
      {Object.entries(fills).map(([id, fill]) => (
        <marker
          key={id}
          id={id}
          markerUnits="userSpaceOnUse"
          markerWidth={8}
          markerHeight={9}
          refX={6}
          refY={4.5}
          orient="auto"
        >
          <path d="M0,0 L8,4.5 L0,9 z" fill={fill} />
        </marker>
      ))}
    </svg>
  );
}
