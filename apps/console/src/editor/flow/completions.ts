// The names that a step can read, for completion.
import { isJsonObject } from '@playbus/contracts';
import { isWithin, listAt, valueAt } from '../source/paths';
import { type Outline, type Step, stepsBefore } from './outline';

export interface Completion {
  name: string;
  detail: string;
}

const ALWAYS: Completion[] = [
  { name: 'trigger.payload', detail: 'The event, or the payload of a start by hand.' },
  { name: 'trigger.payload.data', detail: "The event's data." },
  { name: 'trigger.record', detail: 'The record that the run is about.' },
  { name: 'trigger.record.id', detail: 'Its id.' },
  { name: 'trigger.record.title', detail: 'Its title.' },
  { name: 'context.user_id', detail: 'Who started the run, or else its owner.' },
  { name: 'context.selected_ids', detail: 'The records that they selected.' },
  { name: 'user.email', detail: "That user's address." },
  { name: 'automation.state', detail: 'What "Set state" has kept.' },
  { name: 'today', detail: "The day's date." },
  { name: 'now', detail: 'The present instant.' },
];

export function declaredVariables({ document }: Outline): string[] {
  const params = listAt(document, ['params']).map((param) => valueAt(param, ['name']));
  const variables = isJsonObject(document.variables) ? Object.keys(document.variables) : [];
  return [...variables, ...params.filter((name) => typeof name === 'string')];
}

export function completionsFor(outline: Outline, step?: Step): Completion[] {
  const before = step ? stepsBefore(outline, step.id) : [];
  const isAround = (loop: Step): boolean =>
    loop.kind?.type === 'loop' &&
    (outline.shape === 'graph' || isWithin(step?.at ?? [], [...loop.at, 'do']));
  const items = before
    .filter(isAround)
    .flatMap(({ source: { itemVariable } }) => [
      ...(typeof itemVariable === 'string' ? [itemVariable] : []),
      'loop.item',
      'loop.index',
    ]);
  // What a loop's body gave is only in the loop's `results` afterwards.
  const visible = before.filter(({ at }) =>
    isWithin(step?.at ?? [], at.slice(0, at.lastIndexOf('do') + 1)),
  );
  const all = [
    ...items.map((name) => ({ name, detail: 'Of the current item.' })),
    ...declaredVariables(outline).map((name) => ({ name, detail: 'A variable.' })),
    ...before.flatMap(({ id, kind, source }) =>
      (kind?.fills?.(source) ?? []).map((name) => ({ name, detail: `Set by ${id}.` })),
    ),
    ...visible.flatMap(outputsOf),
    ...ALWAYS,
  ];
  return [...new Map(all.map((one) => [one.name, one])).values()];
}

function outputsOf({ id, kind, source }: Step): Completion[] {
  const name = /^[\w-]+$/.test(id) ? `steps.${id}` : `steps[${JSON.stringify(id)}]`;
  if (!kind?.output) return kind?.steers ? [] : [{ name, detail: 'Its output.' }];
  const named = (kind.alsoGives?.(source) ?? []).map((field) => [field, 'Its result.'] as const);
  return [...Object.entries(kind.output), ...named].map(([field, detail]) => ({
    name: `${name}.${field}`,
    detail: detail.replaceAll('`', ''),
  }));
}

export interface Completing {
  /** Where the name that is being typed starts. */
  from: number;
  options: Completion[];
  /** Closes the placeholder, if nothing does yet. */
  closing: string;
}

/** In an expression any name is completed; in a text, only one inside a placeholder. */
export function completing(
  text: string,
  caret: number,
  all: Completion[],
  isExpression: boolean,
): Completing | undefined {
  const before = text.slice(0, caret);
  const typed = /[\w.]*$/.exec(before.slice(-200))?.[0] ?? '';
  const isInside = before.lastIndexOf('{{') > before.lastIndexOf('}}');
  const opens = /\{\{\s*$/.test(before.slice(-20));
  if (!opens && !(typed && (isInside || isExpression))) return undefined;
  const word = new RegExp(`(^|[._])${typed.replaceAll('.', '\\.')}`, 'i');
  const options = all.filter(({ name }) => word.test(name));
  if (options.length === 0 || options.some(({ name }) => name === typed)) return undefined;
  const closing = isInside && !/^[^{]*\}\}/.test(text.slice(caret)) ? ' }}' : '';
  return { from: caret - typed.length, options: options.slice(0, 50), closing };
}
