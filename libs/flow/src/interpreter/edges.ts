// Whether an edge is taken or dead is never stored. It follows from what became of its source.
import { type Edge, type FlowNode, leadsTo } from '../model';
import { type Execution, type Frame, isActive, isStuck } from './state';

/** A step runs once all its incoming edges are settled and one was taken. */
export function readiness(frame: Frame, node: FlowNode): 'waiting' | 'ready' | 'dead' {
  const history = frame.history?.get(node.id);
  let taken = history ? history.target : node.entry;
  for (const edge of node.incoming) {
    const source = frame.steps.get(edge.source.id);
    if (!source || isActive(source) || isStuck(source)) return 'waiting';
    if (takes(source, edge)) {
      // An edge that was taken before the last jump has already had its effect.
      taken ||= !history || source.jump >= history.jump;
    } else if (jumpsBack(source, edge.source)) {
      return 'waiting';
    }
  }
  return taken ? 'ready' : 'dead';
}

export function takes({ phase, failure, handle }: Execution, edge: Edge): boolean {
  if (edge.when === 'error') return failure?.then === 'error';
  const succeeded = phase === 'completed' || failure?.then === 'continue';
  return succeeded && edge.when === 'done' && edge.handle === handle;
}

function jumpsBack(execution: Execution, { jumps }: FlowNode): boolean {
  return jumps.length > 0 && jumps.some((jump) => takes(execution, jump));
}

/** A jump that was taken, once every step that it would reset has ended well. */
export function dueJump(frame: Frame): { edge: Edge; reset: string[] } | undefined {
  for (const edge of frame.block.jumps) {
    const source = frame.steps.get(edge.source.id);
    if (!source || !takes(source, edge)) continue;
    const reached = frame.block.nodes
      .filter((node) => node === edge.target || leadsTo(edge.target, node))
      .flatMap(({ id }) => frame.steps.get(id) ?? []);
    if (reached.some((execution) => isActive(execution) || isStuck(execution))) continue;
    return { edge, reset: reached.map(({ nodeId }) => nodeId) };
  }
  return undefined;
}

/**
 * After a Retry, a step that the new version has put above a finished one is behind the run, which
 * continues at the failed step. This is the edge by which the run is taken to have left it.
 */
export function edgeBehind(frame: Frame, node: FlowNode): Edge | undefined {
  if (!frame.retried || frame.retried.has(node.id)) return undefined;
  const finished = frame.block.nodes.filter(({ id }) => {
    const execution = frame.steps.get(id);
    return execution !== undefined && execution.phase !== 'bypassed';
  });
  return node.outgoing.find(
    ({ when, target }) =>
      when === 'done' && finished.some((other) => other === target || leadsTo(target, other)),
  );
}
