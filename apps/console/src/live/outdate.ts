import { queries } from '../session/queries';

const PAUSE_MS = 300;

/** The query keys that a topic outdates beside its own. */
const FOLLOWERS = new Map([
  ['definitions', ['playbooks', 'automations', 'buttons']],
  ['events', ['activity']],
  ['runs', ['stats']],
  ['proposals', ['stats']],
]);

const owed = new Set<string>();
const refreshing = new Set<string>();

/** One refresh at a time, and a rest that grows with what it took: a busy server is asked less often. */
async function refresh(key: string): Promise<void> {
  refreshing.add(key);
  while (owed.delete(key)) {
    const started = performance.now();
    // An answer that is on its way may be from before the change.
    if (queries.isFetching({ queryKey: [key] }) > 0) owed.add(key);
    await queries.invalidateQueries({ queryKey: [key] }, { cancelRefetch: false });
    await new Promise((resolve) =>
      setTimeout(resolve, PAUSE_MS + 3 * (performance.now() - started)),
    );
  }
  refreshing.delete(key);
}

/** Refreshes the queries whose key starts with one of these topics. */
export function outdate(topics: string[]): void {
  for (const key of topics.flatMap((topic) => [topic, ...(FOLLOWERS.get(topic) ?? [])])) {
    owed.add(key);
    if (!refreshing.has(key)) void refresh(key);
  }
}

export function outdateAll(): void {
  const all = queries.getQueryCache().getAll();
  outdate([...new Set(all.map(({ queryKey }) => String(queryKey[0])))]);
}
