import { found, type Finding } from '@playbus/contracts';
import { readSettings } from '../settings';
import { examine, type Examined } from './examine';
import { examineMail, examineModel } from './providers';

type Environment = Record<string, string | undefined>;

/** Read by the launcher and the CLI, not by a service. */
const OF_THE_CLI = ['PLAYBUS_URL', 'PLAYBUS_API_KEY', 'PLAYBUS_WORKSPACE', 'PLAYBUS_CACHE_DIR'];

/** For what `playbus up` makes when it is not set. They are only parsed. */
const STAND_INS: Environment = {
  PLAYBUS_DATABASE_URL: 'postgres://',
  PLAYBUS_NATS_URL: 'nats://',
  PLAYBUS_SECRET_KEY: '0'.repeat(64),
};

/** Reads the settings as a service would, and notes those that nothing reads. */
export function judgeSettings(environment: Environment): { finding: Finding; settings?: Examined } {
  const given = (name: string): string | undefined => environment[name]?.trim() || undefined;
  const read = new Set(OF_THE_CLI);
  const watched = new Proxy<Environment>(
    {},
    {
      get: (_, name: string): string | undefined =>
        read.add(name) && (given(name) ?? STAND_INS[name]),
    },
  );
  try {
    const parsed = readSettings(watched);
    const unread = Object.keys(environment).filter(
      (name) => name.startsWith('PLAYBUS_') && given(name) && !read.has(name),
    );
    const remedy = 'Check the spelling, and set any setting that it goes with.';
    return {
      finding:
        unread.length > 0
          ? found.warning('settings', `Set here, but of no effect: ${unread.join(', ')}.`, remedy)
          : found.ok('settings', 'The settings here are well formed.'),
      settings: {
        ...parsed,
        databaseUrl: given('PLAYBUS_DATABASE_URL'),
        natsUrl: given('PLAYBUS_NATS_URL'),
        secretKey: given('PLAYBUS_SECRET_KEY') ? parsed.secretKey : undefined,
      },
    };
  } catch (error) {
    const remedy = 'Correct it or unset it. No service starts until then.';
    return { finding: found.fault('settings', (error as Error).message, remedy) };
  }
}

/** Like `examine`, and where no service speaks for mail or the model, these settings do. */
export async function examineFromOutside(settings: Examined): Promise<Finding[]> {
  const findings = await examine(settings);
  const has = (name: string): boolean => findings.some(({ check }) => check === name);
  if (!has('mail')) findings.push(await examineMail(settings));
  if (!has('model')) findings.push(await examineModel(settings));
  return findings;
}
