import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { type Json, parseJson, parseJsonOr, stringifyJson } from '@playbus/contracts';
import { CallFailed } from '@playbus/outbound';

/** Text that is JSON comes first, since only there does a big integer keep its digits. */
export function readToolResult(tool: string, result: CallToolResult): Json {
  const { content, structuredContent, isError } = result;
  const texts = content.flatMap((part) => (part.type === 'text' ? part.text : []));
  if (isError) throw new CallFailed('tool_failed', `The tool ${tool} failed: ${texts.join('\n')}`);
  const values = content.map((part): Json =>
    part.type === 'text' ? parseJsonOr(part.text, part.text) : (part as Json),
  );
  const [first = null] = values;
  const isData = values.length === 1 && texts.length === 1 && typeof first === 'object';
  const value = isData ? first : (structuredContent ?? (values.length > 1 ? values : first));
  return parseJson(stringifyJson(value));
}
