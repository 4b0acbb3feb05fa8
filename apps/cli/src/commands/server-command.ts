import { type PlaybusClient, Proposed } from '@playbus/client';
import type { Command } from 'commander';
import { reportFailure } from '../output/failure';
import { print, printJson } from '../output/print';
import { connect, type ConnectionOptions } from './connection';

export interface Invocation<Options = unknown> {
  client: PlaybusClient;
  options: Options & ConnectionOptions & { json?: boolean };
  /** Prints the command's answer: as it is under `--json`, and else through `show`. */
  answer<Value>(value: Value, show: (value: Value) => void): void;
}

/** Gives a command that talks to a server its shared options, a client and its way to fail. */
export function serverCommand<Options, Arguments extends unknown[]>(
  command: Command,
  act: (invocation: Invocation<Options>, ...given: Arguments) => Promise<void>,
): void {
  command
    .option('-w, --workspace <name|id>', "the workspace (default: the key's own)")
    .option('--data <folder>', 'the data folder of a local "playbus up"')
    .option('--json', 'print JSON')
    .action(async () => {
      const options = command.optsWithGlobals() as Invocation<Options>['options'];
      const answer: Invocation['answer'] = (value, show) =>
        options.json ? printJson(value) : show(value);
      process.stdout.on('error', endWhenUnread);
      try {
        await act(
          { client: connect(options), options, answer },
          ...(command.processedArgs as Arguments),
        );
      } catch (error) {
        if (error instanceof Proposed) answer(error.answer, () => print(error.message));
        else reportFailure(error, options.json);
      }
    });
}

/** A reader such as `head` closes the pipe once it has enough. */
function endWhenUnread(error: NodeJS.ErrnoException): void {
  if (error.code !== 'EPIPE') reportFailure(error);
  process.exit();
}
