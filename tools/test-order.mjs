import Sequencer from '@jest/test-sequencer';

/** Short files that take long. Jest goes by size until it has timed a run, as on a fresh clone. */
const SLOW = /\/(chaos|package|durability|secrets-rotation|backup|launcher|stored-data)\.spec\.ts$/;

/** Starts the long suites first, so that no worker is left alone with one at the end. */
export default class SlowFirst extends Sequencer {
  /**
   * @override
   * @param {Parameters<Sequencer['sort']>[0]} tests
   */
  async sort(tests) {
    const rank = (/** @type {{ path: string }} */ { path }) =>
      SLOW.test(path) ? 0 : path.includes('/e2e/') ? 1 : 2;
    return (await super.sort(tests)).toSorted((one, other) => rank(one) - rank(other));
  }
}
