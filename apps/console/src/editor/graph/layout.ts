// Places the boxes from top to bottom, and routes the arrows between them.
import { Graph, layout as arrange, type Point } from '@dagrejs/dagre';
import type { Arrow, Box, Drawing } from '../flow/drawing';
import type { Shape } from '../flow/outline';

const SIZES: Record<Box['role'], Size> = {
  step: { width: 248, height: 60 },
  start: { width: 248, height: 40 },
  finish: { width: 84, height: 30 },
  stop: { width: 12, height: 12 },
};

interface Size {
  width: number;
  height: number;
}

export interface Layout extends Size {
  boxes: Map<string, Point & Size>;
  routes: Map<string, Route>;
}

export interface Route {
  path: string;
  /** Where its label is. */
  middle: Point;
  /** How far along the bottom of its box its handle is. */
  offset: number;
  leadsBack: boolean;
}

/** All that the layout depends on, so that typing in a field does not work it out again. */
export function signatureOf({ boxes, arrows }: Drawing): string {
  const ends = arrows.map((arrow) => `${arrow.id} ${arrow.to} ${labelWidth(arrow)}`);
  return [...boxes.map(({ id }) => id), ...ends].join();
}

function labelWidth({ exit }: Arrow): number {
  return exit?.label === undefined ? 28 : exit.label.length > 10 ? 190 : 110;
}

function endsOf({ from, to, repeats }: Arrow): [string, string] {
  return repeats ? [to, from] : [from, to];
}

export function layOut({ boxes, arrows }: Drawing, shape: Shape): Layout {
  const graph = new Graph();
  graph.setGraph({ nodesep: 28, edgesep: 28, ranksep: 32 });
  for (const { id, role } of boxes) graph.setNode(id, { ...SIZES[role] });
  // Arrows between the same two boxes are one edge to dagre, whose label has room for them all.
  // The way back to a loop is laid out forwards and first, which keeps it left of the body.
  const ordered = arrows.toSorted((a, b) => Number(b.repeats ?? 0) - Number(a.repeats ?? 0));
  const bundles = [...Map.groupBy(ordered, (arrow) => endsOf(arrow).join()).values()];
  const edges = bundles.map((bundle) => {
    const [from, to] = endsOf(bundle[0] as Arrow);
    const width = bundle.reduce((total, arrow) => total + labelWidth(arrow), 0);
    const height = bundle.some(({ exit }) => exit?.label) ? 56 : 24;
    // The weight keeps the first step of a short branch next to where it branches off.
    const weight = height > 24 ? 2 : 1;
    const edge = { width, height, weight, labelpos: 'c', points: [] as Point[], x: 0, y: 0 };
    graph.setEdge(from, to, edge);
    return edge;
  });
  // Nested branches do not cross, so they can stay in the order in which they are written.
  arrange(graph, { disableOptimalOrderHeuristic: shape === 'sequence' });
  const placed: Layout['boxes'] = new Map(
    boxes.map(({ id, role }) => {
      const { x, y } = graph.node(id) as Point;
      const { width, height } = SIZES[role];
      return [id, { x: x - width / 2, y: y - height / 2, width, height }];
    }),
  );
  const ways = new Map<Arrow, Way>();
  for (const [index, { width, points, x, y }] of edges.entries()) {
    let left = -width / 2;
    for (const arrow of bundles[index] ?? []) {
      const shift = left + labelWidth(arrow) / 2;
      left += labelWidth(arrow);
      const inner = points.slice(1, -1).map((point) => ({ x: point.x + shift, y: point.y }));
      ways.set(arrow, {
        inner: arrow.repeats ? inner.toReversed() : inner,
        middle: { x: x + shift, y },
      });
    }
  }
  const { width = 0, height = 0 } = graph.graph() as Partial<Size>;
  return { boxes: placed, routes: routesOf(ways, placed), width, height };
}

interface Way {
  inner: Point[];
  middle: Point;
}

function routesOf(ways: Map<Arrow, Way>, boxes: Layout['boxes']): Layout['routes'] {
  const routes: Layout['routes'] = new Map();
  for (const [id, leaving] of Map.groupBy(ways, ([{ from }]) => from)) {
    const from = boxes.get(id) as Point & Size;
    // The handles go in the order in which their arrows lie, so that none cross.
    const fromLeft = leaving.toSorted(
      ([, a], [, b]) => (a.inner[0]?.x ?? 0) - (b.inner[0]?.x ?? 0),
    );
    const handles = [...new Set(fromLeft.map(([{ handle }]) => handle))];
    for (const [arrow, { inner, middle }] of leaving) {
      const to = boxes.get(arrow.to) as Point & Size;
      const offset = (from.width * (handles.indexOf(arrow.handle) + 1)) / (handles.length + 1);
      const leadsBack = to.y <= from.y;
      const facing = (box: Point & Size, point = middle): number =>
        Math.min(Math.max(point.x, box.x + 16), box.x + box.width - 16);
      const start = leadsBack
        ? { x: facing(from, inner[0]), y: from.y }
        : { x: from.x + offset, y: from.y + from.height };
      const end = leadsBack
        ? { x: facing(to, inner.at(-1)), y: to.y + to.height + 2 }
        : { x: to.x + to.width / 2, y: to.y - 2 };
      routes.set(arrow.id, { path: curve([start, ...inner, end]), middle, offset, leadsBack });
    }
  }
  return routes;
}

function curve(points: Point[]): string {
  return points
    .map(({ x, y }, index) => {
      const last = points[index - 1];
      if (!last) return `M${x},${y}`;
      const between = (last.y + y) / 2;
      return `C${last.x},${between} ${x},${between} ${x},${y}`;
    })
    .join(' ');
}
