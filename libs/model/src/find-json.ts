import { type Json, parseJson } from '@playbus/contracts';

function parsed(text: string): Json[] {
  try {
    return [parseJson(text)];
  } catch {
    return [];
  }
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
