import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writePrivateFile } from '@playbus/local-servers';
import { eventually } from './eventually';
import { RUN_FOLDER } from './scratch';

/** A folder that all of a run's tests share. The first to ask fills it, and the others wait. */
export async function oncePerRun(
  name: string,
  fill: (folder: string) => Promise<void>,
): Promise<string> {
  const folder = join(RUN_FOLDER, name);
  const outcome = `${folder}.failure`;
  if (mkdirSync(folder, { recursive: true })) {
    const failure = await fill(folder).then(() => '', String);
    writePrivateFile(outcome, failure);
  }
  await eventually(() => existsSync(outcome), 110_000);
  const failure = readFileSync(outcome, 'utf8');
  if (failure) throw new Error(failure);
  return folder;
}
