import { type Json, type JsonObject, parseJson } from '@playbus/contracts';
import { readSourceFiles } from '../files/source-files';

/** Reads one event, a list of them or JSON Lines. The path `-` is standard input. */
export function readEventFile(path: string): JsonObject[] {
  return readSourceFiles([path]).flatMap(({ name = 'Standard input', source }) => {
    const events = parseEvents(source);
    if (events instanceof Error) throw new Error(`${name}: ${events.message}`);
    // What is not an event is for the server to refuse, with its place in the list.
    return events as JsonObject[];
  });
}

function parseEvents(text: string): unknown[] | Error {
  if (!text.trim()) return new Error('it holds no events.');
  const whole = tryJson(text);
  if (!(whole instanceof Error)) return Array.isArray(whole) ? whole : [whole];
  const events: unknown[] = [];
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if (!line.trim()) continue;
    const event = tryJson(line);
    if (!(event instanceof Error)) events.push(event);
    else if (events.length === 0) return new Error(`it is not JSON: ${whole.message}.`);
    else return new Error(`line ${index + 1} is not JSON: ${event.message}.`);
  }
  return events;
}

function tryJson(text: string): Json | Error {
  try {
    return parseJson(text);
  } catch (error) {
    return error as Error;
  }
}
