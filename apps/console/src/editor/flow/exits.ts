import type { StepKind } from '@playbus/steps';
import type { Path } from '../source/paths';
import { type Link, linksFrom, type Outline, type Port, type Step } from './outline';

/** A way out of a step, as the views draw it. */
export interface Exit extends Port {
  label?: string;
  /** In a sequence: the list of steps that it leads into. */
  list?: Path;
  links: Link[];
}

const LABELS = new Map([
  ['yes', 'Then'],
  ['no', 'Else'],
  ['body', 'Each item'],
  ['done', 'Afterwards'],
  ['error', 'On error'],
  ['default', 'Otherwise'],
]);

export function endsRun(kind: StepKind | undefined): boolean {
  return kind?.type === 'end' || kind?.type === 'fail';
}

export function isIf({ written }: Step): boolean {
  return Object.hasOwn(written, 'if') && written.tool === undefined;
}

export function exitsOf(outline: Outline, step: Step): Exit[] {
  return outline.shape === 'graph' ? nodeExits(outline, step) : itemExits(outline, step);
}

export function exitOf(outline: Outline, source: string, port: string, list?: Path): Exit {
  const label = LABELS.get(port) ?? (port === 'next' ? undefined : port);
  return { source, port, label, list, links: linksFrom(outline, { source, port }) };
}

function nodeExits(outline: Outline, { id, kind, source }: Step): Exit[] {
  const used = outline.outgoing.get(id)?.map(({ port }) => port) ?? [];
  const isLoop = kind?.type === 'loop' && !used.includes('next');
  const own =
    kind?.handles?.(source) ?? (isLoop ? ['body', 'done'] : endsRun(kind) ? [] : ['next']);
  return [...new Set([...own, ...used])].map((port) => exitOf(outline, id, port));
}

function itemExits(outline: Outline, step: Step): Exit[] {
  const { id, at, written } = step;
  const failed = written.on_error ? [exitOf(outline, id, 'error', [...at, 'on_error'])] : [];
  return [...successes(outline, step), ...failed];
}

function successes(outline: Outline, step: Step): Exit[] {
  const { id, at, kind, elifs } = step;
  if (isIf(step)) {
    return [
      exitOf(outline, id, 'yes', [...at, 'then']),
      ...elifs.map((elif) => ({
        ...exitOf(outline, elif.id, 'yes', [...elif.at, 'then']),
        label: `Else if ${String(elif.written.if ?? '…')}`,
      })),
      exitOf(outline, elifs.at(-1)?.id ?? id, 'no', [...at, 'else']),
    ];
  }
  if (kind?.type === 'loop')
    return [exitOf(outline, id, 'body', [...at, 'do']), exitOf(outline, id, 'done')];
  if (endsRun(kind)) return [];
  // As a tool, a condition or a switch goes on to the same step by every handle.
  const links = outline.outgoing.get(id)?.filter(({ port }) => port !== 'error') ?? [];
  return [{ source: id, port: 'next', links: links.slice(0, 1) }];
}
