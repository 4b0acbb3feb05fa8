import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { type JsonObject, parseJson } from '@playbus/contracts';

/** Reads one event, a list of them or JSON Lines. The path `-` is standard input. */
export async function readEventFile(path: string): Promise<JsonObject[]> {
  const name = path === '-' ? 'Standard input' : path;
  const bytes = await (path === '-' ? buffer(process.stdin) : readFile(path));
  const isUtf16 = bytes[0] === 0xff && bytes[1] === 0xfe;
  const decoder = new TextDecoder(isUtf16 ? 'utf-16le' : 'utf-8', { fatal: true });
  const text = attempt(() => decoder.decode(bytes));
  if (text instanceof Error) throw new Error(`${name} is not UTF-8 text.`);
  const events = parseEvents(text);
  if (events instanceof Error) throw new Error(`${name}: ${events.message}`);
  // What is not an event is for the server to refuse, with its place in the list.
  return events as JsonObject[];
}

function parseEvents(text: string): unknown[] | Error {
  if (!text.trim()) return new Error('it holds no events.');
  const whole = attempt(() => parseJson(text));
  if (!(whole instanceof Error)) return Array.isArray(whole) ? whole : [whole];
  const events: unknown[] = [];
  for (const [index, line] of text.split('\n').entries()) {
    if (!line.trim()) continue;
    const event = attempt(() => parseJson(line));
    if (!(event instanceof Error)) events.push(event);
    else if (events.length === 0) return new Error(`it is not JSON: ${whole.message}.`);
    else return new Error(`line ${index + 1} is not JSON: ${event.message}.`);
  }
  return events;
}

function attempt<Value>(read: () => Value): Value | Error {
  try {
    return read();
  } catch (cause) {
    return new Error((cause as Error).message, { cause });
  }
}
