// What a person gets to read of a step.
import { isJsonObject, type Json, type Seen, textOf } from '@playbus/contracts';
import { verbOf } from '@playbus/steps';
import type { Outline } from './outline';

const PLACEHOLDER = /\{\{([^{}]*)\}\}|\$\{([^{}]*)\}/g;
const MESSAGE_FIELDS = ['subject', 'title', 'body', 'text', 'content', 'message'];
/** Variables that are set from each other could double at every step. */
const MAX_SHOWN = 2000;

const SPOKEN = new Map<string, [Seen['kind'], string]>([
  ['ask', ['question', 'question']],
  ['ask_human', ['question', 'question']],
  ['say', ['say', 'message']],
  ['end', ['end', 'result']],
  ['approve', ['approval', 'message']],
  ['require_approval', ['approval', 'message']],
]);

/** The text as written, with each placeholder as its variable's value or else as `<name>`. */
export function show(written: Json, variables: ReadonlyMap<string, Json>): string {
  const filled = textOf(written).replace(PLACEHOLDER, (_whole, braced?: string, plain?: string) => {
    const inner = (braced ?? plain ?? '').trim();
    const value = variables.get(inner);
    return value === undefined ? `<${inner}>` : textOf(value);
  });
  return filled.length > MAX_SHOWN ? `${filled.slice(0, MAX_SHOWN).toWellFormed()}…` : filled;
}

/** With its placeholders still in it. */
export function speechOf({ node, kind, source }: Outline): Seen | undefined {
  const nodeId = node.id;
  const [spoken, field = ''] = SPOKEN.get(kind.type) ?? [];
  if (spoken === 'approval')
    return { nodeId, kind: spoken, text: textOf(source[field] || 'May this run go on?') };
  if (spoken) {
    const written = source[field] ?? null;
    const isText = typeof written !== 'object' && written !== true && written !== '';
    return isText ? { nodeId, kind: spoken, text: textOf(written) } : undefined;
  }
  const verb = verbOf(kind, source);
  if (verb?.risk !== 'notify' && !(verb?.risk === 'send' && verb.owner === 'notifications'))
    return undefined;
  const fields = { ...(isJsonObject(source.payload) && source.payload), ...source };
  const parts = MESSAGE_FIELDS.flatMap((name) => (fields[name] ? textOf(fields[name]) : []));
  const text = parts.join(': ') || `<template ${textOf(fields.template ?? '')}>`;
  return { nodeId, kind: 'message', text };
}
