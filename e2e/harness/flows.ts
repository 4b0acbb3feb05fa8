import { randomUUID } from 'node:crypto';
import { stringifyJson } from '@playbus/contracts';
import type { Api } from './api';
import { succeed } from './assertions';
import { eventually } from './eventually';

type Data = Record<string, unknown>;
type Node = [id: string, type: string, data: Data];
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- tests reach into any answer
type Body = any;

/** A graph. Each edge is `source>target` or `source:handle>target`; without any, the nodes form a chain. */
export function graph(nodes: Node[], edges?: string[]): Data {
  const all: Node[] = [['start', 'trigger', {}], ...nodes];
  const links = edges ?? nodes.map(([id], index) => `${all[index]?.[0]}>${id}`);
  return {
    nodes: all.map(([id, type, data]) => ({ id, type, data })),
    edges: links.map((link) => {
      const [from = '', target] = link.split('>');
      const [source, sourceHandle] = from.split(':');
      return { id: link, source, target, sourceHandle };
    }),
  };
}

export function output(id: string, outputType: string, config: Data): Node {
  return [id, 'output', { outputType, config }];
}

/** The body of a 2xx answer. */
export async function ok(answer: ReturnType<Api['get']>): Promise<Body> {
  const { status, body, text } = await answer;
  if (status >= 300) throw new Error(`${status}: ${text}`);
  return body;
}

/** Creates an active automation: on events if `triggerConfig` is given, else manual. */
export function automate(api: Api, flowDefinition: Data, triggerConfig?: Data): Promise<Body> {
  const triggerType = triggerConfig ? 'event' : 'manual';
  const automation = {
    name: randomUUID(),
    status: 'active',
    triggerType,
    triggerConfig,
    flowDefinition,
  };
  return ok(api.post('/automations/create', automation));
}

/** The run, once it has one of these statuses. */
export function runIn(api: Api, id: string, ...statuses: string[]): Promise<Body> {
  return eventually(async () => {
    const run = await ok(api.get(`/runs/${id}`));
    if (!statuses.includes(run.status)) throw new Error(`The run is ${run.status}: ${run.error}`);
    return run;
  });
}

export function ended(api: Api, id: string): Promise<Body> {
  return runIn(
    api,
    id,
    'completed',
    'failed',
    'skipped',
    'cancelled',
    'rejected',
    'blocked_by_policy',
  );
}

/** An automation's runs, oldest first, once exactly `count` have ended. */
export function endedRuns(api: Api, automationId: string, count: number): Promise<Body[]> {
  return eventually(async () => {
    const { runs } = await ok(api.get(`/runs?automationId=${automationId}&limit=500`));
    const finished = runs.filter((run: Body) => run.completedAt).length;
    if (runs.length !== count || finished !== count)
      throw new Error(`${finished} of ${runs.length} runs have ended.`);
    return Promise.all(runs.toReversed().map(({ id }: Body) => ok(api.get(`/runs/${id}`))));
  });
}

/** Saves a playbook of these steps, or its next version, and gives its id. */
export async function applySteps(api: Api, steps: Data[], rest: Data = {}): Promise<string> {
  const source = stringifyJson({ name: randomUUID(), steps, ...rest });
  const { results, problems } = await ok(api.post('/apply', { source }));
  if (results[0]?.status !== 'active') throw new Error(stringifyJson(problems));
  return results[0].id;
}

/** Starts a playbook, and gives the run's id. */
export async function launch(api: Api, playbookId: string, body: Data = {}): Promise<string> {
  return (await ok(api.post(`/playbooks/${playbookId}/run`, body))).run.id;
}

/** Starts a graph as a manual automation, and gives the run's id. */
export async function trigger(api: Api, flow: Data, payload: Data = {}): Promise<string> {
  const { id } = await automate(api, flow);
  return (await ok(api.post(`/automations/${id}/trigger`, { payload }))).runId;
}

export function stepOf(run: Body, nodeId: string): Body {
  return run.steps.findLast((step: Body) => step.nodeId === nodeId);
}

/** The API in a new, empty workspace. */
export async function inNewWorkspace(api: Api): Promise<Api> {
  const { id } = await succeed(api.post('/workspaces', { name: `w-${randomUUID()}` }));
  return api.withHeaders({ 'x-workspace-id': id });
}
