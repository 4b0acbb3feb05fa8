// What a run can tell an approver about why a step wants its action.
import {
  counted,
  isJsonObject,
  type Json,
  type JsonObject,
  type Reasoning,
} from '@playbus/contracts';
import { type FlowNode, leadsTo } from '../model';
import type { Execution, Frame, Place } from './state';

type Named = NonNullable<Reasoning['records']>[number];
type Step = NonNullable<Reasoning['steps']>[number];

/** The chain goes with every proposal, of which one run may file many thousands. */
const MAX_STEPS = 20;
const MAX_TEXT = 200;
const TRIGGER_FIELDS = ['eventType', 'subjectId', 'userId', 'timestamp'];

export function reasoningOf(place: Place, node: FlowNode, summary?: string): Reasoning {
  const named = subjects(place, node).flatMap(nameOf);
  return {
    summary,
    trigger: briefly(place.state.start.trigger),
    records: [...new Map(named.map((record) => [record.id, record])).values()],
    steps: stepsBefore(place.frame, node).slice(-MAX_STEPS).map(describe),
  };
}

/** Absent if there is no record, or if an item of a loop has nothing to tell it from the next. */
export function recordKeyOf(place: Place, node: FlowNode): string | undefined {
  const ids = subjects(place, node).map((one) => (isJsonObject(one) ? one.id : one));
  const isId = (id: Json | undefined): boolean =>
    id !== undefined && typeof id !== 'object' && `${id}`.length <= MAX_TEXT;
  if (ids.length === 0 || !ids.every(isId)) return undefined;
  return ids.map((id) => encodeURIComponent(`${id as string}`.toWellFormed())).join(',');
}

export function gateAhead(frame: Frame, { gate }: FlowNode): string | undefined {
  const output = gate && frame.steps.get(gate.id)?.output;
  return isJsonObject(output) ? (output.proposalId as string | undefined) : undefined;
}

/** The trigger's record, the item of each loop around the step, and what it reads one by one. */
function subjects(place: Place, node: FlowNode): Json[] {
  const itemsOf = ({ parent, item }: Frame): (Json | undefined)[] => {
    if (!parent) return [place.state.start.trigger.record];
    // An implicit loop's items are only positions.
    const own = parent.node?.implicit ? [] : [...(parent.node?.records?.(place) ?? []), item];
    return [...itemsOf(parent.frame), ...own];
  };
  const all = [...itemsOf(place.frame), ...(node.records?.(place) ?? [])];
  return all.filter((one) => one !== undefined);
}

function nameOf(record: Json): Named[] {
  const { id, profileSlug, title } = isJsonObject(record) ? record : ({} as JsonObject);
  if (typeof id !== 'string' || typeof profileSlug !== 'string') return [];
  return [{ id, profileSlug, title: typeof title === 'string' ? shortened(title) : '' }];
}

function briefly({ payload }: JsonObject): JsonObject {
  if (!isJsonObject(payload)) return {};
  return Object.fromEntries(
    TRIGGER_FIELDS.flatMap((name) => {
      const value = payload[name];
      return typeof value === 'string' ? [[name, shortened(value)]] : [];
    }),
  );
}

function shortened(text: string): string {
  return text.slice(0, MAX_TEXT).toWellFormed();
}

function stepsBefore({ parent, block, steps }: Frame, node: FlowNode): Execution[] {
  const here = block.nodes
    .filter((earlier) => leadsTo(earlier, node) && earlier.behaviour.type !== 'trigger')
    .flatMap(({ id }) => steps.get(id) ?? [])
    .filter(({ phase }) => phase !== 'bypassed');
  if (!parent?.node) return here;
  const loop = parent.node.implicit ? [] : [parent];
  return [...stepsBefore(parent.frame, parent.node), ...loop, ...here];
}

function describe(execution: Execution): Step {
  const { nodeId, node } = execution;
  return { nodeId, kind: node?.behaviour.type ?? 'removed', summary: outcomeOf(execution) };
}

/** Never the step's data, which the approver may have no right to see. */
function outcomeOf({ failure, handle, output }: Execution): string | undefined {
  if (failure) return `Failed (${failure.code}).`;
  if (handle !== undefined) return `Took the branch "${shortened(handle)}".`;
  const found = isJsonObject(output) && output.entities;
  if (!Array.isArray(found)) return undefined;
  return `Found ${counted(found.length, 'record')}.`;
}
