import { type PolicyRule, type RuleTier, RULE_TIERS } from '@playbus/contracts';
import { Argument, type Command } from 'commander';
import { duration } from '../../output/format';
import { print, printTable } from '../../output/print';
import { wholeNumber } from '../arguments';
import { listCommand } from '../list-command';
import { type Invocation, serverCommand } from '../server-command';

interface SetOptions {
  playbook?: string;
  automation?: string;
  agents?: boolean;
  window?: number;
}

export function addPolicyCommands(program: Command): void {
  const group = program.command('policy').description('set what needs approval');

  listCommand<PolicyRule, unknown>(group.command('list').description('list policy rules'), {
    plural: 'rules',
    reader: ({ client }) => client.policy.list,
    columns: {
      id: ({ id }) => id,
      verb: ({ verb }) => verb,
      tier: ({ tier }) => tier,
      window: ({ undoWindowMs }) => (undoWindowMs ? duration(undoWindowMs) : ''),
      for: ({ forAgents }) => (forAgents ? 'agents' : 'people'),
      in: ({ definitionId }) => definitionId ?? 'the workspace',
    },
  });

  serverCommand(
    group
      .command('set')
      .description("set a verb's tier, for the workspace or for one playbook")
      .argument('<verb>', 'such as email.send')
      .addArgument(new Argument('<tier>').choices(RULE_TIERS))
      .option('--playbook <name|id>', 'only for this playbook')
      .option('--automation <name|id>', 'only for this automation')
      .option('--agents', 'for actions that an agent is behind')
      .option('--window <seconds>', 'the undo window, for auto_with_undo', wholeNumber),
    async ({ client, options, answer }: Invocation<SetOptions>, verb: string, tier: RuleTier) => {
      const { playbook, automation, agents: forAgents, window: undoWindowSeconds } = options;
      const wanted = { verb, tier, playbook, automation, forAgents, undoWindowSeconds };
      answer(await client.policy.set(wanted), ({ id }) =>
        print(
          `${verb} is now ${tier} in ${playbook ?? automation ?? 'the workspace'} (rule ${id}).`,
        ),
      );
    },
  );

  serverCommand(
    group.command('remove <id>').description('remove a policy rule'),
    async ({ client, answer }, id: string) =>
      answer(await client.policy.remove(id), ({ verb }) => print(`Removed the rule for ${verb}.`)),
  );

  serverCommand(
    group
      .command('history')
      .description('show how proposals were decided, and what could graduate'),
    async ({ client, answer }) =>
      answer(await client.policy.history(), ({ history }) => {
        if (history.length === 0) return print('No proposal of a run was decided in 90 days.');
        printTable(history, {
          playbook: ({ definitionName, definitionId }) => definitionName ?? definitionId,
          verb: ({ verb }) => verb,
          approved: ({ approved }) => String(approved),
          edited: ({ edited }) => String(edited),
          rejected: ({ rejected }) => String(rejected),
          advice: ({ recommendation: advice }) =>
            advice ? `${advice.tier}: ${advice.reason}` : '',
        });
      }),
  );
}
