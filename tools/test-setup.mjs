import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/**
 * Gives a test run one folder for its build and its servers' data.
 * @returns {void}
 */
export default function setUp() {
  process.env.PLAYBUS_TEST_FOLDER = mkdtempSync(join(tmpdir(), 'playbus-test-'));
}
