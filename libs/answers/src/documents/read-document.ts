import { type Json, type JsonObject, ownValue, sameJson } from '@playbus/contracts';
import type { Declaration, Field, Moment, Reading } from '../declaration';
import { readField } from '../read-field';
import { findMentions, type Mentions } from './labels';

function settle(field: Field, values: Json[], moment: Moment): Reading | undefined {
  const [first, ...others] = values.map((value) => readField(field, value, moment));
  if (!first || 'problem' in first) return first;
  return others.every((other) => 'value' in other && sameJson(other.value, first.value))
    ? first
    : { problem: 'The document gives more than one value.' };
}

/**
 * Adds what is mentioned to the fields in `partial`. An optional field that is not mentioned is
 * null. One that is mentioned but cannot be read is asked for, as a required one is.
 */
export function fillDocument(
  { fields = {}, secure }: Declaration,
  mentions: Mentions,
  { partial, ...moment }: Moment & { partial?: JsonObject },
): Reading {
  const known: [string, Json][] = [];
  const open: { label: string; reason: string }[] = [];
  for (const [name, field] of Object.entries(fields)) {
    const earlier = partial && ownValue(partial, name);
    const reading =
      settle({ ...field, secure }, mentions.get(name) ?? [], moment) ??
      (earlier === undefined ? undefined : { value: earlier });
    if (reading && 'value' in reading) known.push([name, reading.value]);
    else if (!reading && !partial && field.required === false) known.push([name, null]);
    else open.push({ label: field.label ?? name, reason: reading?.problem ?? '' });
  }
  const [next] = open;
  if (!next) return { value: Object.fromEntries(known) };
  const missing = open.map(({ label }) => label).join(', ');
  return {
    problem: `Still needed: ${missing}. What is "${next.label}"? ${next.reason}`.trim(),
    partial: Object.fromEntries(known),
  };
}

/** Typed text with no label answers the field that was asked for last. */
export function readTypedDocument(
  declaration: Declaration,
  text: string,
  { partial, ...moment }: Moment & { partial?: JsonObject },
): Reading {
  const { fields = {} } = declaration;
  const mentions = findMentions(fields, text);
  const asked = partial && Object.keys(fields).find((name) => !Object.hasOwn(partial, name));
  if (mentions.size === 0 && asked && text.trim()) mentions.set(asked, [text.trim()]);
  return fillDocument(declaration, mentions, { ...moment, partial });
}
