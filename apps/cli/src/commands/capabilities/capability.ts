import type { Command } from 'commander';

export function addCapabilityCommands(_program: Command): void {}
