import { rmSync } from 'node:fs';

/** @returns {void} */
export default function tearDown() {
  const folder = process.env.PLAYBUS_TEST_FOLDER;
  if (folder) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
