import type { Command } from 'commander';
import { addKeyCommands } from './access/key';
import { addPublisherCommands } from './access/publisher';
import { addSecretCommands } from './access/secret';
import { addUserCommands } from './access/user';
import { addWebhookSourceCommands } from './access/webhook-source';
import { addWorkspaceCommands } from './access/workspace';
import { addApplyCommand } from './apply';
import { addAutomationCommands } from './definitions/automation';
import { addPlaybookCommands } from './definitions/playbook';
import { addDeadLetterCommands } from './events/dead-letters';
import { addEventCommands } from './events/events';
import { addExportCommand } from './export';
import { addInboxCommands } from './governance/inbox';
import { addPolicyCommands } from './governance/policy';
import { addRunCommands } from './runs/run';
import { addSessionCommands } from './sessions/session';
import { addValidateCommand } from './validate';

/** Adds the commands that work through the API. */
export function addCommands(program: Command): void {
  addApplyCommand(program);
  addExportCommand(program);
  addValidateCommand(program);
  addAutomationCommands(program);
  addPlaybookCommands(program);
  addRunCommands(program);
  addSessionCommands(program);
  addInboxCommands(program);
  addPolicyCommands(program);
  addEventCommands(program);
  addDeadLetterCommands(program);
  addWorkspaceCommands(program);
  addUserCommands(program);
  addKeyCommands(program);
  addPublisherCommands(program);
  addSecretCommands(program);
  addWebhookSourceCommands(program);
}
