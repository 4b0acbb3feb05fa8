import assert from 'node:assert/strict';
import { stringifyJson } from '@playbus/contracts';
import { applyText, play, type Task } from './task';

const QUOTE = `# Sales signed off on this wording.
name: Send a quote
params:
  - { name: amount, type: number, required: true }
steps:
  - tool: send_email
    to: buyer@example.com
    subject: Your quote
    body: It comes to {{ amount }} dollars.
`;

const TRACK = `name: Track a parcel
description: Says where a parcel is.
variables:
  parcel: { type: code, pattern: 'P\\d{4}' }
  postcode: { type: any }
steps:
  - { ask: Which parcel?, into: parcel }
  - { ask: What is your postcode?, into: postcode }
  - end: \${parcel} is on its way to \${postcode}.
`;

export const COPILOT_TASKS: Record<string, Task> = {
  async 'drafts a playbook that branches'(client) {
    const instruction =
      'Ask for the weight of a parcel into the number variable kilos. Above 20, end with "Freight". Otherwise end with "Post".';
    const { id } = await client.copilot.save(await client.copilot.draft({ instruction }));
    assert.match((await play(client, id, { kilos: 21 })).message ?? '', /Freight/);
    assert.match((await play(client, id, { kilos: 20 })).message ?? '', /Post/);
  },

  async "drafts a schedule over the workspace's records"(client) {
    for (const [title, settled] of [
      ['Roof', false],
      ['Fence', true],
      ['Drain', false],
    ] as const)
      await client.post('/entities', { profileSlug: 'invoice', title, properties: { settled } });
    const instruction =
      'Every Monday at 08:00 UTC, count the invoices that are still to be paid, and end with a message that gives the count in digits.';
    const saved = await client.copilot.save(await client.copilot.draft({ instruction }));
    assert.match(stringifyJson(saved.startedBy), /"0 8 \* \* (1|mon)"/i);
    assert.match((await play(client, saved.id)).message ?? '', /\b2\b/);
  },

  async 'edits a playbook, and keeps the rest'(client) {
    await applyText(client, QUOTE);
    const instruction = 'Also cc manager@example.com when the amount is above $50,000.';
    const draft = await client.copilot.draft({ instruction, playbookId: 'Send a quote' });
    assert.match(draft.source, /# Sales signed off/);
    const { id } = await client.copilot.save(draft);
    const addressed = async (amount: number): Promise<string[] | undefined> => {
      const run = await play(client, id, { amount }, 'waiting_for_approval');
      const { items } = await client.proposals.list({ runId: run.id });
      return stringifyJson(items.map(({ action }) => action.args))
        .match(/\w+@example\.com/g)
        ?.sort();
    };
    assert.deepEqual(await addressed(50_000), ['buyer@example.com']);
    assert.deepEqual(await addressed(50_001), ['buyer@example.com', 'manager@example.com']);
  },

  async 'starts the right playbook with the value given'(client) {
    await applyText(client, `${QUOTE}---\n${TRACK}`);
    const { question, state } = await client.copilot.chat({ message: 'Where is parcel P4410?' });
    assert.equal(question?.text, 'What is your postcode?');
    const { lines } = await client.copilot.chat({ state, message: '0150' });
    assert.equal(lines.at(-1)?.text, 'P4410 is on its way to 0150.');
  },

  async 'starts nothing when nothing fits'(client) {
    await applyText(client, TRACK);
    const { run, lines } = await client.copilot.chat({ message: 'What can you do for me?' });
    assert.deepEqual([run, lines[0]?.kind], [undefined, 'reply']);
  },
};
