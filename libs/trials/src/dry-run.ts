import { setImmediate } from 'node:timers/promises';
import {
  didYouMean,
  type DryRun,
  formatPath,
  hasErrors,
  invalid,
  invalidField,
  type JsonObject,
  MASK,
  Refusal,
  type TestData,
} from '@playbus/contracts';
import {
  bindParams,
  checkDefinition,
  conversationOf,
  type Flow,
  flowUser,
  nameKey,
  needsWith,
  nodesIn,
  openQuestions,
  progress,
  Rehearsal,
  rehearseAsync,
  renderGoal,
  type RunStart,
  stepRecords,
} from '@playbus/flow';
import { Cast } from './cast';
import type { Defined, Definition } from './definitions';
import { Records } from './records';
import { startOf, triggerByHand } from './start';
import type { Surroundings } from './surroundings';
import { Verdicts } from './verdicts';

const MAX_CUES = 10_000;
/** So that live runs get the thread in between. */
const CUES_AT_ONCE = 100;

type Beside = Pick<Defined, 'constants' | 'templates' | 'verbs'>;

/** `beside` is what the definition's files define, which goes before the workspace's. */
export async function performDryRun(
  { kind, id = 'unsaved', document, locate = (problem): typeof problem => problem }: Definition,
  data: TestData,
  surroundings: Surroundings,
  beside: Beside = { constants: {}, templates: new Map(), verbs: new Map() },
): Promise<DryRun | Refusal> {
  const { limits, user } = surroundings;
  const checked = checkDefinition(kind, document, limits);
  const problems = checked.problems
    .filter(({ code, severity }) => severity === 'error' || code !== 'unknown_name')
    .map(locate);
  if (hasErrors(problems)) return invalid('invalid_definition', problems);
  const { runnable } = checked;
  const { name, flow, inputs } = runnable;
  const stray = checkMocks(data, flow);
  if (stray) return stray;
  const now = data.now === undefined ? surroundings.now : Date.parse(data.now);
  const live = data.entities ? undefined : surroundings.records;
  const records = new Records(data.entities ?? [], new Date(now).toISOString(), limits, live);
  const start = await startOf(data, checked, records, now, user.timezone);
  if (start instanceof Refusal) return start;
  const lists = { steps: [], actions: [], conversation: [], questions: [], mocked: [] };
  const empty = { kind, name, fired: true, error: null, variables: {}, ...lists, problems };
  if ('missed' in start)
    return { ...empty, fired: false, status: 'skipped', message: start.missed };
  const bound = bindParams(runnable, start.params, { now: start.at, timezone: user.timezone });
  if (bound instanceof Refusal) return bound;
  const secure = inputs.filter((input) => input.secure && Object.hasOwn(bound, input.name));
  const variables = { ...bound, ...Object.fromEntries(secure.map((one) => [one.name, MASK])) };
  const trigger = start.trigger ?? (await triggerByHand(data, variables, records, user.id));
  if (trigger instanceof Refusal) return trigger;
  if (!flow)
    return { ...empty, variables, status: 'waiting', message: renderGoal(runnable, variables) };

  const needed = await neededBy(flow, data, surroundings, beside);
  const automation = { id, state: data.state ?? {} };
  const run = new Rehearsal(flow, { ...needed, trigger, variables, automation }, start.at);
  const verdicts = new Verdicts(surroundings, records, id, runnable.guardrails);
  const verb: Surroundings['verb'] = async (name) =>
    beside.verbs.get(name) ?? surroundings.verb(name);
  const cast = new Cast(run, runnable, data, records, verdicts, { user, verb });
  let cues = 0;
  await rehearseAsync(run, async (cue) => {
    if (++cues % CUES_AT_ONCE === 0) await setImmediate();
    const message = `A dry run stops after ${MAX_CUES} actions and answers.`;
    return cues > MAX_CUES ? { type: 'cancel', message } : cast.answer(cue);
  });
  const { status, message = null, error = null } = progress(run.state);
  return {
    ...{ ...empty, status, message, error },
    variables: run.state.variables,
    steps: stepRecords(flow, run.events),
    actions: verdicts.actions,
    conversation: conversationOf(run.events),
    questions: openQuestions(run.state),
    mocked: [...cast.mocked],
  };
}

function checkMocks({ mocks = {} }: TestData, flow?: Flow): Refusal | undefined {
  const ids = flow ? nodesIn(flow.root).map(({ id }) => id) : [];
  const stray = Object.keys(mocks).find((id) => !ids.includes(id));
  if (stray === undefined) return undefined;
  const message = `There is no step "${stray}". ${didYouMean(stray, ids) ?? ''}`.trim();
  return invalidField(formatPath(['mocks', stray]), 'unknown_step', message);
}

async function neededBy(
  { needs }: Flow,
  data: TestData,
  surroundings: Surroundings,
  beside: Beside,
): Promise<Partial<RunStart>> {
  const own = needs.templates.flatMap((name) => {
    const template = beside.templates.get(nameKey(name));
    return template ? [[name, template] as const] : [];
  });
  const templates = {
    ...(await surroundings.templates(needs.templates)),
    ...Object.fromEntries(own),
  };
  const saved = await surroundings.constants(needsWith(needs, templates).constants);
  const { user } = surroundings;
  const constants: JsonObject = { ...saved, ...beside.constants, ...data.constants };
  const context = { user_id: user.id, selected_ids: data.selectedIds ?? [] };
  return { templates, constants, context, user: flowUser(user) };
}
