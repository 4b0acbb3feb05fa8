import { setTimeout as sleep } from 'node:timers/promises';
import { eachItem, type PlaybusClient, PlaybusError } from '@playbus/client';
import {
  ACTION_OUTCOMES,
  type ActionOutcome,
  type JsonObject,
  type LoggedAction,
  type Proposal,
  PROPOSAL_STATUSES,
  type ProposalStatus,
} from '@playbus/contracts';
import { type Command, Option } from 'commander';
import { clip, localTime, status } from '../../output/format';
import { print, warn } from '../../output/print';
import { jsonObject, namedValues } from '../arguments';
import { listCommand, type Reader } from '../list-command';
import { FIRST_POLL_MS, longerPause } from '../polling';
import { type Invocation, serverCommand } from '../server-command';
import { printProposal } from './show-proposal';

interface DecideOptions {
  note?: string;
  set?: JsonObject;
  args?: JsonObject;
}

type Decide = keyof Pick<PlaybusClient['proposals'], 'approve' | 'reject'>;

const SEND_WAIT_MS = 5000;

function isUnsent({ status: state, action, performedAt }: Proposal): boolean {
  return state === 'approved' && action.verb.endsWith('.send') && !performedAt;
}

/** The API answers the approval of a send at once, before it is known how the send went. */
async function afterSend(
  client: PlaybusClient,
  proposal: Proposal,
  deadline: number,
): Promise<Proposal> {
  let pause = FIRST_POLL_MS;
  for (; isUnsent(proposal) && Date.now() < deadline; pause = longerPause(pause)) {
    await sleep(pause);
    // The approval stands, even if Playbus has gone away since.
    proposal = await client.proposals.get(proposal.id).catch(() => proposal);
  }
  return proposal;
}

function warnUnsent(id: string): void {
  warn(`It is not sent yet. To check: playbus inbox show ${id}`);
}

async function decide(
  how: Decide,
  { client, options: { note, set, args }, answer }: Invocation<DecideOptions>,
  ids: string[],
): Promise<void> {
  const edits = (set ?? args) && { ...args, ...set };
  const [only] = ids;
  if (only && ids.length === 1) {
    const decision = await client.proposals[how](only, { note, args: edits });
    const proposal = await afterSend(client, decision, Date.now() + SEND_WAIT_MS);
    if (proposal.status === 'approval_failed') process.exitCode = 1;
    return answer(proposal, ({ status: state, summary, error }) => {
      print(status(state), '  ', summary);
      if (error) warn(error.message);
      if (isUnsent(proposal)) warnUnsent(only);
    });
  }
  if (edits) throw new PlaybusError('invalid_argument', 'Edit one proposal at a time.');
  const decided = await client.proposals.decideAll(how, ids, note);
  const deadline = Date.now() + SEND_WAIT_MS;
  const unsent = new Set<string>();
  for (const result of decided.results.filter(({ status: state }) => state === 'approved')) {
    const approved = await client.proposals.get(result.id).catch(() => undefined);
    const proposal = approved && (await afterSend(client, approved, deadline));
    if (!proposal || isUnsent(proposal)) unsent.add(result.id);
    else Object.assign(result, { status: proposal.status, error: proposal.error?.message });
  }
  if (decided.results.some(({ error }) => error)) process.exitCode = 1;
  answer(decided, ({ results }) => {
    for (const { id, status: state = 'refused', error = '' } of results) {
      print(id, '  ', status(state), error && `  ${error}`);
      if (unsent.has(id)) warnUnsent(id);
    }
  });
}

async function show({ client, options, answer }: Invocation, id: string): Promise<void> {
  const proposal = await client.proposals.get(id);
  const handles = new Map<string, string>();
  if (!options.json)
    for await (const user of eachItem(client.users.handles)) handles.set(user.id, user.handle);
  answer(proposal, () => printProposal(proposal, handles));
}

export function addInboxCommands(program: Command): void {
  const group = program.command('inbox').description('review proposals, and undo actions');

  listCommand<Proposal, { status?: ProposalStatus | 'all'; mine?: boolean; run?: string }>(
    group
      .command('list')
      .description('list proposals')
      .addOption(
        new Option('--status <status>', '(default: pending)').choices([
          ...PROPOSAL_STATUSES,
          'all',
        ]),
      )
      .option('--mine', 'only those that you own or are named to approve')
      .option('--run <id>', 'only those of this run'),
    {
      plural: 'proposals',
      reader:
        ({ client, options: { status: wanted, mine, run } }): Reader<Proposal> =>
        (paging) =>
          client.proposals.list({ status: wanted, mine, runId: run, ...paging }),
      columns: {
        id: ({ id }) => id,
        status: (proposal) => status(proposal.status),
        filed: ({ createdAt }) => localTime(createdAt),
        from: ({ step, actor }) => clip(step?.definitionName ?? actor.kind, 30),
        what: ({ summary }) => clip(summary),
      },
    },
  );

  serverCommand(
    group.command('show <id>').description("show a proposal's exact action, and why it is wanted"),
    show,
  );

  serverCommand(
    group
      .command('approve <id...>')
      .description('approve proposals')
      .option('--note <text>', 'why')
      .option('--set <name=value>', 'replace an argument with this text (repeatable)', namedValues)
      .option('--args <json>', 'replace arguments with these values; null removes one', jsonObject),
    (invocation: Invocation<DecideOptions>, ids: string[]) => decide('approve', invocation, ids),
  );

  serverCommand(
    group.command('reject <id...>').description('reject proposals').option('--note <text>', 'why'),
    (invocation: Invocation<DecideOptions>, ids: string[]) => decide('reject', invocation, ids),
  );

  listCommand<LoggedAction, { outcome?: ActionOutcome; run?: string; search?: string }>(
    group
      .command('log')
      .description('list the action log')
      .addOption(new Option('--outcome <outcome>', 'only these').choices(ACTION_OUTCOMES))
      .option('--run <id>', 'only those of this run')
      .option('--search <text>', 'only those with this in their arguments or reason'),
    {
      plural: 'actions',
      reader:
        ({ client, options: { outcome, run, search } }): Reader<LoggedAction> =>
        (paging) =>
          client.actions.list({ outcome, runId: run, q: search, ...paging }),
      columns: {
        id: ({ id }) => id,
        time: ({ createdAt }) => localTime(createdAt),
        verb: ({ verb }) => verb,
        outcome: ({ outcome }) => status(outcome),
        'undo until': ({ undoUntil }) => (undoUntil ? localTime(undoUntil) : ''),
        reason: ({ reason }) => reason ?? '',
      },
    },
  );

  serverCommand(
    group.command('undo <id>').description('undo an action or a proposal, or stop a held send'),
    async ({ client, answer }, id: string) =>
      answer(await client.actions.undo(id), ({ verb, conflicts }) => {
        print(`Undid ${verb}.`);
        if (conflicts.length > 0)
          print(`Edited since, and so left alone: ${conflicts.join(', ')}.`);
      }),
  );
}
