import { DEFAULT_LIMITS, DEFINITION_KINDS, type SourceFile } from '@playbus/contracts';

/** Small enough that a request is answered well within its time limit. */
const BATCH_FILES = 500;
const BATCH_BYTES = DEFAULT_LIMITS.definitionBytes;

/** The files as one request or, if they are too many, as several with what is named before what names it. */
export async function inBatches(files: SourceFile[]): Promise<SourceFile[][]> {
  const whole = split(files);
  if (whole.length === 1) return whole;
  const { readDefinitionFile } = await import('@playbus/flow');
  const ranked = files.map((file) => {
    const { entries } = readDefinitionFile(file, DEFAULT_LIMITS);
    return {
      file,
      rank: DEFINITION_KINDS.findIndex((kind) => entries.some((it) => it.kind === kind)),
    };
  });
  return split(ranked.sort((left, right) => left.rank - right.rank).map(({ file }) => file));
}

function split(files: SourceFile[]): SourceFile[][] {
  const batches: SourceFile[][] = [];
  let bytes = 0;
  for (const file of files) {
    const last = batches.at(-1);
    bytes += Buffer.byteLength(file.source);
    if (last && last.length < BATCH_FILES && bytes <= BATCH_BYTES) last.push(file);
    else {
      batches.push([file]);
      bytes = Buffer.byteLength(file.source);
    }
  }
  return batches;
}
