import { LoadCache } from './load-cache';

const TTL = 3_600_000;

/** A cache whose one entry is being renewed, and the way to end that load. */
async function renewing() {
  const cache = new LoadCache<string>({ max: 1, ttl: TTL, keeps: (role) => role !== 'gone' });
  await cache.get('role', async () => 'admin');
  const later = jest.spyOn(performance, 'now').mockReturnValue(performance.now() + TTL * 0.6);
  const finish = await new Promise<(role: string) => void>((begun) => {
    void cache.get('role', () => new Promise(begun));
    later.mockRestore();
  });
  const read = () => cache.get('role', async () => 'read afresh');
  const end = async (role: string) => (finish(role), await new Promise(setImmediate), read());
  return { cache, read, end };
}

it('answers with the old value until the new one is there', async () => {
  const { read, end } = await renewing();
  expect(await read()).toBe('admin');
  expect(await end('member')).toBe('member');
});

it('drops a value that a renewal finds gone', async () => {
  expect(await (await renewing()).end('gone')).toBe('read afresh');
});

it('keeps nothing of a renewal that began before it was cleared', async () => {
  const { cache, end } = await renewing();
  cache.clear();
  expect(await end('admin')).toBe('read afresh');
});
