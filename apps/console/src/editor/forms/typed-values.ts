// Between what is typed into a field and the value that it stands for.
import { isJsonObject, type Json, parseJson } from '@playbus/contracts';
import { hasPlaceholder } from '@playbus/steps';
import { printInline } from '../source/print';
import { readSource } from '../source/syntax';

/** The part of JSON Schema that decides what a field looks like. */
export interface Schema {
  type?: string | string[];
  description?: string;
  enum?: Json[];
  pattern?: string;
  examples?: Json[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema;
  required?: string[];
}

/** Its alternatives, without the one that only lets a placeholder stand in for the others. */
function branchesOf(schema: Schema): Schema[] {
  const inner = schema.anyOf ?? schema.oneOf;
  if (inner) return inner.flatMap(branchesOf);
  if (Array.isArray(schema.type)) return schema.type.map((type) => ({ ...schema, type }));
  return schema.pattern?.startsWith('\\{\\{') ? [] : [schema];
}

function takes(schema: Schema, ...types: string[]): boolean {
  return branchesOf(schema).some(
    ({ type }) => type === undefined || types.includes(type as string),
  );
}

export type Control = 'text' | 'choice' | 'list' | 'pairs' | 'yaml';

export function choicesOf(schema: Schema): Json[] {
  return branchesOf(schema).flatMap(
    (one) => one.enum ?? (one.type === 'boolean' ? [true, false] : []),
  );
}

/** A value that the usual control could not show gets one that can. */
export function controlFor(schema: Schema, value: Json | undefined): Control {
  const branches = branchesOf(schema);
  const isEmpty = value === undefined || value === null;
  if (hasPlaceholder(value)) return 'text';
  if (branches.every(({ type, enum: options }) => options ?? type === 'boolean'))
    return isEmpty || choicesOf(schema).includes(value) ? 'choice' : 'text';
  if (takes(schema, 'string', 'number', 'integer')) return 'text';
  const items = branches.find(({ type }) => type === 'array')?.items;
  const isNames =
    isEmpty || (Array.isArray(value) && value.every((one) => typeof one === 'string'));
  if (items && (items.type ?? items.anyOf) && takes(items, 'string') && isNames) return 'list';
  const isOpen = branches.some(({ type, properties }) => type === 'object' && !properties);
  return isOpen && (isEmpty || isJsonObject(value)) ? 'pairs' : 'yaml';
}

export function typedText(value: Json | undefined): string {
  if (value === undefined || value === null) return '';
  return typeof value === 'string' ? value : printInline(value, { isJson: false });
}

/** Text, unless it spells exactly a value of another type that the field takes. */
export function readTyped(text: string, schema: Schema): Json | undefined {
  if (text === '') return undefined;
  const isNumber =
    /^(0|-?[1-9]\d*)$/.test(text) || (/^-?\d/.test(text) && String(Number(text)) === text);
  if (isNumber && takes(schema, 'number', 'integer')) return parseJson(text);
  if (/^(true|false)$/.test(text) && takes(schema, 'boolean')) return text === 'true';
  const isBracketed = /^(\[.*\]|\{.*\})$/s.test(text) && !/(^|[[,:]\s*)\{\{/.test(text);
  return (
    (isBracketed && takes(schema, 'array', 'object') ? readSource(text).value : undefined) ?? text
  );
}
