import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A new empty folder, which is deleted when the test run ends. */
export function scratchFolder(): string {
  return mkdtempSync(join(process.env.PLAYBUS_TEST_FOLDER ?? tmpdir(), 'playbus-'));
}
