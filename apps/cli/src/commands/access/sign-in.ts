import type { Command } from 'commander';

export function addSignInCommands(_program: Command): void {}
