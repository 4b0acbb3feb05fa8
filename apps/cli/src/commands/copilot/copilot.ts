import type { Command } from 'commander';

export function addCopilotCommands(_program: Command): void {}
