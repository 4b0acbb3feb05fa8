import {
  type Json,
  type JsonObject,
  type Launched,
  type PlaybookLaunch,
  runPlaybook,
} from '@playbus/contracts';
import { awaitChild, CHILD_OUTPUT, childEnded, childTimedOut } from '../children';
import { done, perform, skip } from '../decision';
import { defineStep } from '../define-step';
import { missingAs, naming, optional } from '../fields/field';
import { duration } from '../fields/time';
import { flag, identifier, object, text } from '../fields/values';

function firstId(...candidates: (Json | undefined)[]): string | undefined {
  return candidates.find((id): id is string => typeof id === 'string' && id !== '');
}

export const playbookRun = defineStep({
  type: 'playbook_run',
  summary: 'Start a run of a playbook. A step that waits for the run fails if that run does.',
  keyword: 'playbook',
  fields: {
    playbookName: missingAs(
      'playbook_run_missing_ref',
      naming('playbook', identifier('Its name, slug or id. A `playbookId` takes its place.')),
    ),
    paramsMapping: optional({ ...object('Its params.'), secure: 'passes' }),
    subjectId: optional(
      identifier(
        "Its subject. Default: the param `entityId` or `subjectId`, else this run's subject.",
      ),
    ),
    goalOverride: optional(text('Replaces its goal.')),
    mode: optional(
      text('`run`, the default, or `propose`, which waits for a person to approve the launch.'),
    ),
    await: optional(
      flag('Wait for its end. Default: false, but true for `playbook:` in a sequence.'),
    ),
    awaitTimeout: optional(duration('The step fails if the run takes longer.')),
  },
  aliases: { params: 'paramsMapping', subject: 'subjectId' },
  labels: ['playbookId', 'agentType'],
  unsupported: ['projectId', 'trackId', 'handToAgentId', 'worker'],
  output: {
    ...CHILD_OUTPUT,
    status: '`running`, `reused` or `skipped`, or the status that it ended with.',
    sessionId: 'Its session.',
    reused: 'True if the subject already had an open session of this playbook.',
    message: 'Why it was skipped.',
  },
  respell: (source) =>
    source.playbookId ? { ...source, playbookName: source.playbookId } : source,
  check({ mode, agentType, await: awaited, awaitTimeout }, report) {
    if (mode === 'appointment') {
      report('unsupported', ['mode'], 'Playbus has no appointments. Put a delay before this step.');
    } else if (mode && mode !== 'run' && mode !== 'propose') {
      report('playbook_run_bad_mode', ['mode'], '"mode" must be run or propose.');
    }
    if (agentType && agentType !== 'meta') {
      const message = 'A launch cannot choose an agent. Name it in an agent step of the playbook.';
      report('unsupported', ['agentType'], message);
    }
    if (awaitTimeout !== undefined && !awaited) {
      report(
        'playbook_run_bad_await_timeout',
        ['awaitTimeout'],
        '"awaitTimeout" needs "await: true".',
      );
    }
  },
  performs: runPlaybook,
  plan(input, { trigger }) {
    const { playbookName: playbook, paramsMapping: params, subjectId, goalOverride } = input;
    const { await: awaited, slots } = input as typeof input & Pick<PlaybookLaunch, 'slots'>;
    const payload = trigger.payload as JsonObject | undefined;
    const inherited = firstId(payload?.subjectId, payload?.entityId);
    const subject = firstId(subjectId, params?.entityId, params?.subjectId, inherited);
    const launch = perform(runPlaybook, {
      playbook,
      params,
      subjectId: subject,
      goalOverride,
      awaited,
      slots,
    });
    return input.mode === 'propose'
      ? { ...launch, proposal: { always: true, waits: true } }
      : launch;
  },
  finish({ status, runId, sessionId, message }: Launched, input, { startedAt }) {
    if (status === 'skipped') return skip({ runId, sessionId, status, message: message ?? null });
    if (input.await) return awaitChild(startedAt, input.awaitTimeout);
    return done({ runId, sessionId, status, reused: status === 'reused' });
  },
  signal: (end, input) => (input.await ? childEnded(end) : undefined),
  expire: ({ awaitTimeout }) => childTimedOut(awaitTimeout),
  mock: (): Launched => ({ status: 'running', runId: 'mock', sessionId: 'mock' }),
});
