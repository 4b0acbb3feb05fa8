import { setTimeout as sleep } from 'node:timers/promises';
import { stringifyJson } from '@playbus/contracts';
import { eventually } from '../../e2e/harness/eventually';
import { ok } from '../../e2e/harness/flows';
import { type MockModel, startMockModel } from '../../e2e/harness/mock-model';
import { type MockServer, startMockServer } from '../../e2e/harness/mock-server';
import { type Call, type Evidence, readStored } from './evidence';
import { Installation } from './installation';
import { Load } from './load';
import type { Plan } from './plan';
import { agentTurn, playbooks } from './playbooks';
import { recoveries } from './recovery';
import { strikeAll } from './strike';

/** So that every fault finds calls in flight. */
const ANSWER_MS = 100;
/** With no progress for this long, what is left counts as stuck. */
const STALL_MS = 90_000;

/** An installation, the outside world that it calls, and one plan carried out on them. */
export class Experiment {
  private load?: Load;

  private constructor(
    readonly installation: Installation,
    private readonly endpoint: MockServer,
    private readonly model: MockModel,
  ) {}

  static async prepare(bin: string, folder: string): Promise<Experiment> {
    const [endpoint, model] = await Promise.all([startMockServer(), startMockModel()]);
    const settings = { ...model.settings('anthropic'), PLAYBUS_ALLOW_HOSTS: '127.0.0.1' };
    return new Experiment(await Installation.prepare(bin, folder, settings), endpoint, model);
  }

  async run(plan: Plan): Promise<Evidence> {
    const { installation, model } = this;
    const calls = this.recordCalls();
    model.script((prompt) => sleep(ANSWER_MS, agentTurn(prompt)));
    await installation.start();
    const load = (this.load = await Load.connect(installation, await this.define(plan)));
    const { sent, badAnswers } = load;
    const users = [load.probe(), load.decide()];
    const [struck] = await Promise.all([
      strikeAll(installation, plan.faults, () => load.republish()),
      load.send(plan),
    ]);
    const flowsAgain = (): boolean =>
      recoveries({ sent, calls, struck }).every(({ ms }) => ms < Infinity);
    await eventually(flowsAgain, STALL_MS).catch(() => undefined);
    load.stopProbing();
    await this.drain(load);
    await Promise.all([load.stop(), ...users]);
    const stored = await readStored(installation);
    const turns = model.prompts.map(({ task }) => task);
    const crashed = [...installation.processes]
      .filter(([, { crashes }]) => crashes > 0)
      .map(([name]) => name);
    return { ...stored, plan, sent, badAnswers, calls, turns, struck, crashed };
  }

  async stop(): Promise<void> {
    await Promise.all([this.load?.stop(), this.installation.stop()]);
    await Promise.all([this.endpoint.stop(), this.model.stop()]);
  }

  private recordCalls(): Call[] {
    const calls: Call[] = [];
    this.endpoint.answer(({ headers, text, body }) => {
      const { id, step } = body as { id: string; step: string };
      calls.push({ id, step, key: String(headers['idempotency-key']), body: text, at: Date.now() });
      return sleep(ANSWER_MS, { body: { ok: true } });
    });
    return calls;
  }

  /** Saves the playbooks, and gives their workspace's id. */
  private async define({ limits }: Plan): Promise<string> {
    const { api } = this.installation;
    const source = playbooks(this.endpoint.url, limits)
      .map((one) => stringifyJson(one))
      .join('\n---\n');
    const { results, problems } = await eventually(() => ok(api.post('/apply', { source })));
    if (results.some(({ status }: { status: string }) => status !== 'active'))
      throw new Error(`The playbooks were refused: ${stringifyJson(problems)}`);
    return (await eventually(() => ok(api.get('/workspaces')))).workspaces[0].id;
  }

  /** Waits until all is done and every service answers, for as long as the work left shrinks. */
  private async drain(load: Load): Promise<void> {
    const { installation } = this;
    const services = [...installation.processes].filter(([name]) => !name.startsWith('nats'));
    let [least, since] = [Infinity, Date.now()];
    for (; least > 0 && Date.now() - since < STALL_MS; await sleep(500)) {
      const [{ ended, owed } = { ended: 0, owed: 0 }] = await installation
        .sql<{ ended: number; owed: number }>(
          `SELECT (SELECT count(*) FROM execution.runs WHERE completed_at IS NOT NULL)::integer AS ended,
             (SELECT count(*) FROM log.outbox)::integer AS owed`,
        )
        .catch(() => []);
      const starting = services.filter(([, { ready }]) => !ready).length;
      const left = Math.max(0, load.sent.length - ended) + owed + load.unanswered + starting;
      if (left < least) [least, since] = [left, Date.now()];
    }
  }
}
