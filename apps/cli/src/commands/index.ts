import type { Command } from 'commander';
import { addKeyCommands } from './access/key';
import { addUserCommands } from './access/user';
import { addWorkspaceCommands } from './access/workspace';
import { addAutomationCommands } from './definitions/automation';
import { addPlaybookCommands } from './definitions/playbook';
import { addDeadLetterCommands } from './events/dead-letters';
import { addEventCommands } from './events/events';
import { addRunCommands } from './runs/run';

/** Adds the commands that work through the API. */
export function addCommands(program: Command): void {
  addAutomationCommands(program);
  addPlaybookCommands(program);
  addRunCommands(program);
  addEventCommands(program);
  addDeadLetterCommands(program);
  addWorkspaceCommands(program);
  addUserCommands(program);
  addKeyCommands(program);
}
