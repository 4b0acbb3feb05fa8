import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** This test run's own folder, which is deleted when the run ends. */
export const RUN_FOLDER = process.env.PLAYBUS_TEST_FOLDER ?? tmpdir();

export function scratchFolder(): string {
  return mkdtempSync(join(RUN_FOLDER, 'playbus-'));
}
