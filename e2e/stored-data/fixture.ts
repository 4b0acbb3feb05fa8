import type { Scene } from './scene';

/** Stands for the mock server's address, which differs each time, in both files of a fixture. */
export const MOCK_HOST = 'mock.invalid';

/** `fixture.json`, which lies beside `dump.sql`. Its keys were made for it, and open nothing else. */
export interface Fixture {
  madeAt: string;
  env: { PLAYBUS_ADMIN_KEY: string; PLAYBUS_SECRET_KEY: string };
  scene: Scene;
  answers: Record<string, unknown>;
}
