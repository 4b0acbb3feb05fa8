// How the kinds of step are named and sorted. All but a few words come from the kinds themselves.
import { isJsonObject, type Json, textOf } from '@playbus/contracts';
import { STEP_KINDS, type StepKind, verbOf, writtenFields } from '@playbus/steps';
import { inWords } from '../../ui/in-words';
import type { Shape, Step } from './outline';

export const GROUPS = ['Input', 'Output', 'Actions', 'Flow'] as const;
export type Group = (typeof GROUPS)[number];

/** Where what a kind performs does not tell. */
const PLACED = new Map<string, Group>([
  ['ask', 'Input'],
  ['ask_human', 'Input'],
  ['say', 'Output'],
  ['call_external', 'Actions'],
  ['capability', 'Actions'],
  ['skill', 'Actions'],
]);

const TITLES = new Map([
  ['approve', 'Approval gate'],
  ['require_approval', 'Approval gate'],
  ['loop', 'For each'],
  ['goto', 'Go to'],
  ['set', 'Set variables'],
  ['playbook_run', 'Run playbook'],
]);

export function titleOf(kind: StepKind | undefined): string {
  return kind ? (TITLES.get(kind.type) ?? inWords(kind.keyword ?? kind.type)) : 'Unknown step';
}

export function groupOf(kind: StepKind | undefined): Group {
  if (!kind) return 'Actions';
  const risk = verbOf(kind.each?.performs ? kind.each : kind, {})?.risk;
  const byRisk = risk === 'read' ? 'Input' : risk === 'notify' || risk === 'send' ? 'Output' : null;
  return PLACED.get(kind.type) ?? (kind.steers ? 'Flow' : (byRisk ?? 'Actions'));
}

/** The kinds that can be added. A second spelling is left out, as is a switch where it cannot branch. */
export function paletteOf(shape: Shape): StepKind[] {
  const byTitle = new Map<string, StepKind>();
  for (const kind of STEP_KINDS.values()) {
    const fits = (kind.only ?? shape) === shape && kind.type !== 'trigger';
    const isIdle = shape === 'sequence' && kind.handles && !kind.keyword;
    if (fits && !isIdle && !byTitle.has(titleOf(kind))) byTitle.set(titleOf(kind), kind);
  }
  return [...byTitle.values()];
}

/** The label that its author gave the step, or else its kind's title. */
export function nameOf({ written, kind }: Step): string {
  const data = isJsonObject(written.data) ? written.data : {};
  const label = [written.label, written.name, data.label].find((one) => typeof one === 'string');
  return label || titleOf(kind);
}

/** What the step's first fields say, in one line. */
export function gistOf({ kind, source }: Step): string {
  return Object.keys(kind ? writtenFields(kind) : {})
    .flatMap((name) => (source[name] === true ? [] : brief(source[name])))
    .slice(0, 2)
    .join(' · ')
    .slice(0, 200);
}

function brief(value: Json | undefined): string[] {
  if (value === undefined || value === null || value === '') return [];
  if (isJsonObject(value))
    return [
      Object.entries(value)
        .map(([key, inner]) => `${key}: ${brief(inner).join()}`)
        .join(', '),
    ];
  if (Array.isArray(value)) return [value.flatMap(brief).join(', ')];
  return [textOf(value)];
}
