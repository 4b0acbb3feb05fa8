// A flow as nested lists, for the Sequence view.
import { listAt, type Path } from '../source/paths';
import { endsRun, type Exit, exitsOf } from './exits';
import type { Outline, Port, Slot, Step } from './outline';

export interface Lane {
  label?: string;
  /** `slot` is just ahead of the step. */
  items: { step: Step; slot: Slot; lanes: Lane[] }[];
  /** After the last step. Absent if no way leads there. */
  end?: Slot;
}

/** Why a flow is no list: it has jumps, loops, or branches that do not nest. */
export type Obstacle = 'jumps' | 'loops' | 'branches';

export function lanesOf(outline: Outline): Lane | Obstacle {
  const has = (type: string): boolean => outline.steps.some(({ kind }) => kind?.type === type);
  if (has('goto')) return 'jumps';
  if (outline.shape === 'sequence') return listLanes(outline);
  if (has('loop')) return 'loops';
  return new GraphReader(outline).read();
}

function listLanes(outline: Outline): Lane {
  const byPlace = new Map(outline.steps.map((step) => [step.at.join(), step]));
  const lane = (list: Path, label?: string): Lane => {
    const written = listAt(outline.document, list);
    const items = written.flatMap((_item, index) => {
      const step = byPlace.get([...list, index].join());
      if (!step) return [];
      const lanes = exitsOf(outline, step).flatMap((exit) =>
        exit.list ? lane(exit.list, exit.label) : [],
      );
      return { step, slot: { at: step.at }, lanes };
    });
    const isClosed = endsRun(items.at(-1)?.step.kind);
    return { label, items, end: isClosed ? undefined : { at: [...list, written.length] } };
  };
  return lane([outline.key]);
}

class GraphReader {
  private readonly seen = new Set<string>();
  private nests = true;

  constructor(private readonly outline: Outline) {}

  read(): Lane | Obstacle {
    const { entries, steps } = this.outline;
    const { lane } = this.walk([], entries[0]);
    if (this.nests && this.seen.size === steps.length) return lane;
    return steps.some(({ id }) => this.reach(this.targets(id)).has(id)) ? 'loops' : 'branches';
  }

  /** `open` has the ports that the lane ends in. */
  private walk(from: Port[], first?: string, stop?: string): { lane: Lane; open: Port[] } {
    const items: Lane['items'] = [];
    let open = from;
    let id = first;
    while (id !== undefined && id !== stop && this.nests) {
      this.nests = !this.seen.has(id);
      this.seen.add(id);
      const step = this.outline.byId.get(id) as Step;
      const exits = exitsOf(this.outline, step);
      if (exits.some(({ links }) => links.length > 1)) this.nests = false;
      const slot = { from: open, to: id };
      id = exits.length > 1 ? (this.join(exits, stop) ?? stop) : exits[0]?.links[0]?.target;
      const branches = (exits.length > 1 ? exits : []).map((exit) => {
        const { lane, open: ends } = this.walk([exit], exit.links[0]?.target, id);
        return { lane: { ...lane, label: exit.label ?? 'Then' }, ends };
      });
      open = exits.length > 1 ? branches.flatMap(({ ends }) => ends) : exits;
      items.push({ step, slot, lanes: branches.map(({ lane }) => lane) });
    }
    // A list would say that a branch which just stops goes on to the step below.
    if (id !== stop && open.length > 0) this.nests = false;
    const isOpen = open.length > 0 || items.length === 0;
    return { lane: { items, end: isOpen ? { from: open, to: id } : undefined }, open };
  }

  /** The first step that all the branches which meet at all come to. */
  private join(exits: Exit[], stop?: string): string | undefined {
    const reached = exits.map(({ links }) =>
      this.reach(
        links.map(({ target }) => target),
        stop,
      ),
    );
    const count = (id: string): number => reached.filter((ids) => ids.has(id)).length;
    const shared = [...new Set(reached.flatMap((ids) => [...ids]))].filter((id) => count(id) > 1);
    const most = Math.max(...shared.map(count));
    const common = new Set(shared.filter((id) => count(id) === most));
    return [...common].find(
      (id) => !this.outline.incoming.get(id)?.some(({ source }) => common.has(source)),
    );
  }

  private reach(starts: string[], stop?: string): Set<string> {
    const found = new Set(starts);
    for (const id of found) for (const next of id === stop ? [] : this.targets(id)) found.add(next);
    return found;
  }

  private targets(id: string): string[] {
    return this.outline.outgoing.get(id)?.map(({ target }) => target) ?? [];
  }
}
