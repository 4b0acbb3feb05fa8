import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { type Json, parseJson, stringifyJson } from '@playbus/contracts';
import { CallFailed } from '@playbus/outbound';

function jsonIn(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** Text that is JSON comes first, since only there does a big integer keep its digits. */
export function readToolResult(tool: string, result: CallToolResult): Json {
  const { content, structuredContent, isError } = result;
  const texts = content.flatMap((part) => (part.type === 'text' ? part.text : []));
  if (isError) throw new CallFailed('tool_failed', `The tool ${tool} failed: ${texts.join('\n')}`);
  const values = content.map((part): Json => {
    if (part.type !== 'text') return part as Json;
    const parsed = jsonIn(part.text);
    return parsed === undefined ? part.text : parsed;
  });
  const [first = null] = values;
  const isData = values.length === 1 && texts.length === 1 && typeof first === 'object';
  const value = isData ? first : (structuredContent ?? (values.length > 1 ? values : first));
  return parseJson(stringifyJson(value));
}
