import { type Json, parseJsonOr, sameJson, stringifyJson } from '@playbus/contracts';
import { z } from 'zod';

function parsed(text: string): Json[] {
  const value = parseJsonOr(text, undefined);
  return value === undefined ? [] : [value];
}

/**
 * The JSON values in a reply: all of it, or else each outermost object or list among its prose and
 * fences. Nothing is mended, and no part of a broken value is taken for a whole one.
 */
export function findJson(reply: string): Json[] {
  const text = reply.replace(/^\s*<think>[^]*?<\/think>/, '').trim();
  const found = parsed(/^```\w*\s([^]*)```$/.exec(text)?.[1] ?? text);
  if (found.length > 0) return found;
  let [start, depth, inString] = [0, 0, false];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (inString) {
      if (character === '\\') at++;
      inString = character !== '"';
    } else if (character === '{' || character === '[') {
      if (depth++ === 0) start = at;
    } else if (depth > 0) {
      inString = character === '"';
      const closes = character === '}' || character === ']';
      if (closes && --depth === 0) found.push(...parsed(text.slice(start, at + 1)));
    }
  }
  return found;
}

/** The one value in a reply that fits the schema, or what to tell the model. */
export function pickJson(reply: string, schema: z.ZodType): { value: Json } | { fault: string } {
  const checked = findJson(reply).map((value) => ({
    value,
    // zod takes no bigint for a number, so it checks a rounded copy.
    error: schema.safeParse(JSON.parse(stringifyJson(value))).error,
  }));
  const [first, ...others] = checked.filter(({ error }) => !error);
  if (first && others.every(({ value }) => sameJson(value, first.value))) return first;
  const error = first ? undefined : checked.at(-1)?.error;
  return { fault: error ? z.prettifyError(error) : 'It must hold exactly one JSON value.' };
}
