import '@xyflow/react/dist/style.css';
import {
  Background,
  Controls,
  MiniMap,
  type OnConnectEnd,
  Position,
  ReactFlow,
  useReactFlow,
  useViewportStore,
} from '@xyflow/react';
import { type ReactNode, useEffect, useEffectEvent, useMemo, useRef } from 'react';
import { boxId, type Drawing, drawingOf } from '../flow/drawing';
import classes from './graph.module.css';
import { type Layout, layOut, type Route, signatureOf } from './layout';
import { type Scene, SceneContext } from './scene';
import { type ArrowEdge, ArrowHeads, ArrowShape, type BoxNode, BoxShape } from './shapes';

const NODE_TYPES = { box: BoxShape };
const EDGE_TYPES = { arrow: ArrowShape };
/** From here on there is a minimap, and only what is in view is rendered. */
const MANY_BOXES = 30;
const MARGIN = 28;
const LEAST_LEGIBLE_ZOOM = 0.55;

export function Canvas(scene: Scene): ReactNode {
  const { outline, selected, onConnect } = scene;
  const drawing = useMemo(() => drawingOf(outline), [outline]);
  const layout = useMemo(() => layOut(drawing, outline.shape), [signatureOf(drawing)]);
  const { nodes, edges } = useMemo(() => elementsOf(drawing, layout), [drawing, layout]);
  const isLarge = nodes.length > MANY_BOXES;
  // An arrow may be let go anywhere on a step, not only on its handle.
  const connect: OnConnectEnd = (event, { fromHandle, toNode }) => {
    const { clientX, clientY } =
      'changedTouches' in event ? (event.changedTouches[0] as Touch) : event;
    const under = document.elementFromPoint(clientX, clientY)?.closest('[data-id]');
    const to = drawing.boxes.find(
      ({ id }) => id === (under?.getAttribute('data-id') ?? toNode?.id),
    );
    const like = drawing.arrows.find(
      ({ from, handle }) => from === fromHandle?.nodeId && handle === fromHandle.id,
    );
    if (like && to?.step && to.id !== like.from) onConnect?.(like, to.step);
  };
  return (
    <SceneContext value={scene}>
      <div className={classes.canvas}>
        <ArrowHeads />
        <ReactFlow
          aria-label="Graph of the steps"
          nodes={nodes}
          edges={edges}
          nodeTypes={NODE_TYPES}
          edgeTypes={EDGE_TYPES}
          nodesDraggable={false}
          nodesFocusable={false}
          edgesFocusable={false}
          elementsSelectable={false}
          connectOnClick={false}
          deleteKeyCode={null}
          panActivationKeyCode={null}
          zoomOnDoubleClick={false}
          onlyRenderVisibleElements={isLarge}
          onConnectEnd={connect}
          minZoom={0.1}
          maxZoom={1.5}
          panOnScroll
        >
          <Background gap={20} />
          <Controls showInteractive={false} fitViewOptions={{ maxZoom: 1 }} />
          {isLarge && <MiniMap pannable zoomable style={{ width: 72, height: 150 }} />}
          <Camera layout={layout} selected={selected} />
        </ReactFlow>
      </div>
    </SceneContext>
  );
}

/** Sizes and handles are given, so nothing has to be rendered in order to be measured. */
function elementsOf(drawing: Drawing, layout: Layout): { nodes: BoxNode[]; edges: ArrowEdge[] } {
  const routeOf = (id: string): Route => layout.routes.get(id) as Route;
  const leaving = Map.groupBy(drawing.arrows, ({ from }) => from);
  const nodes = drawing.boxes.map((box): BoxNode => {
    const { x = 0, y = 0, width = 0, height = 0 } = layout.boxes.get(box.id) ?? {};
    const offsets = new Map(
      leaving.get(box.id)?.map(({ id, handle }) => [handle, routeOf(id).offset]),
    );
    const handles: BoxNode['handles'] = [
      { type: 'target', position: Position.Top, x: width / 2, y: 0 },
      ...[...offsets].map(([id, left]) => ({
        id,
        type: 'source' as const,
        position: Position.Bottom,
        x: left,
        y: height,
      })),
    ];
    const size = { width, height, measured: { width, height } };
    return {
      id: box.id,
      type: 'box',
      position: { x, y },
      ...size,
      handles,
      data: { box, offsets },
    };
  });
  const edges = drawing.arrows.map((arrow): ArrowEdge => ({
    id: arrow.id,
    type: 'arrow',
    source: arrow.from,
    sourceHandle: arrow.handle,
    target: arrow.to,
    data: { arrow, route: routeOf(arrow.id) },
  }));
  return { nodes, edges };
}

/** Shows the whole flow if that is legible, or else its start, and keeps the selected step in view. */
function Camera({ layout, selected }: { layout: Layout; selected?: string }): ReactNode {
  const { getViewport, setViewport } = useReactFlow();
  const width = useViewportStore((view) => view.width);
  const height = useViewportStore((view) => view.height);
  const framedFor = useRef(0);
  const aim = useEffectEvent(() => {
    const fits = Math.min(
      1,
      (width - 2 * MARGIN) / layout.width,
      (height - 2 * MARGIN) / layout.height,
    );
    let view = getViewport();
    if (framedFor.current !== width || fits >= LEAST_LEGIBLE_ZOOM) {
      const across = Math.min(0.9, (width - 2 * MARGIN) / layout.width);
      const zoom = fits >= LEAST_LEGIBLE_ZOOM ? fits : Math.max(across, LEAST_LEGIBLE_ZOOM);
      const [first] = layout.boxes.values();
      const isTooWide = layout.width * zoom > width && first;
      const centre = isTooWide ? first.x + first.width / 2 : layout.width / 2;
      view = { x: width / 2 - centre * zoom, y: MARGIN, zoom };
    }
    framedFor.current = width;
    const box = selected === undefined ? undefined : layout.boxes.get(boxId(selected));
    if (box) {
      const into = (at: number, from: number, size: number, room: number): number =>
        Math.min(
          Math.max(at, MARGIN - from * view.zoom),
          room - MARGIN - (from + size) * view.zoom,
        );
      const x = into(view.x, box.x, box.width, width);
      view = { ...view, x, y: into(view.y, box.y, box.height, height) };
    }
    void setViewport(view);
  });
  useEffect(() => {
    if (width > 0) aim();
  }, [layout, selected, width]);
  return null;
}
