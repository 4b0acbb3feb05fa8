const NEWLINE = 0x0a;

/** `bytes` is absent for a line over the limit, which is never held. */
export interface RawLine {
  number: number;
  bytes?: Buffer;
}

/** The lines that each chunk completes. `readline` would hold a line of any length. */
export async function* splitLines(
  chunks: AsyncIterable<Buffer>,
  maxBytes: number,
): AsyncGenerator<RawLine[]> {
  let number = 0;
  let parts: Buffer[] = [];
  let length = 0;
  const add = (part: Buffer): void => {
    length += part.length;
    if (length <= maxBytes) parts.push(part);
    else parts = [];
  };
  const end = (): RawLine => {
    const whole = parts.length === 1 ? parts[0] : Buffer.concat(parts);
    const line = { number: ++number, bytes: length <= maxBytes ? whole : undefined };
    [parts, length] = [[], 0];
    return line;
  };
  for await (const chunk of chunks) {
    const lines: RawLine[] = [];
    let start = 0;
    for (let at; (at = chunk.indexOf(NEWLINE, start)) !== -1; start = at + 1) {
      add(chunk.subarray(start, at));
      lines.push(end());
    }
    if (start < chunk.length) add(chunk.subarray(start));
    yield lines;
  }
  if (length > 0) yield [end()];
}
