// The entry of dist/documents.js: a process that reads one file and ends. A worker thread alone
// would not do, since its memory limit leaves out buffers, which is where a file is inflated.
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { findMentions } from '@playbus/answers';
import { DEFAULT_LIMITS, nestsDeeperThan, stringifyJson } from '@playbus/contracts';
import type { Extracted, Extraction } from './document-files';
import { documentText, Unreadable } from './document-text';

const MAX_MEMORY_BYTES = 512 * 1024 * 1024;
const WATCH_MS = 10;
/** About 25,000 tokens. A longer text is not shown to a model. */
const MAX_PROMPT_LENGTH = 100_000;
const MAX_FIELDS_LENGTH = 100_000;

async function extract({ bytes, fields }: Extraction): Promise<Extracted> {
  try {
    const text = await documentText(Buffer.from(bytes));
    const mentions = findMentions(fields, text);
    const values = [...mentions.values()];
    const isTooLarge =
      nestsDeeperThan(values, DEFAULT_LIMITS.nesting) ||
      stringifyJson(values).length > MAX_FIELDS_LENGTH;
    if (isTooLarge) return { problem: "The document's fields are too long or too deeply nested." };
    return { mentions, text: text.length <= MAX_PROMPT_LENGTH ? text : undefined };
  } catch (cause) {
    if (cause instanceof Unreadable) return { problem: cause.message };
    throw cause;
  }
}

function stop(): void {
  process.kill(process.pid, 'SIGKILL');
}

if (isMainThread) {
  process.once('disconnect', stop).once('message', (extraction) => {
    setInterval(() => process.memoryUsage.rss() > MAX_MEMORY_BYTES && stop(), WATCH_MS);
    new Worker(__filename, { workerData: extraction }).once('message', (extracted) =>
      process.send?.(extracted),
    );
  });
} else {
  void extract(workerData as Extraction).then((extracted) => parentPort?.postMessage(extracted));
}
