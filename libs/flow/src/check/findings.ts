import type { CheckedPath, PathSegments, Problem } from '@playbus/contracts';
import { error, warning } from '../definitions/problems';
import type { Finding } from './walk';

const SHOWN_CHOICES = 4;

function spell(choices: CheckedPath['choices']): string {
  if (choices.length === 0) return '';
  const last = choices.slice(-SHOWN_CHOICES).map(({ nodeId, taken }) => `${nodeId}: ${taken}`);
  return ` (${choices.length > SHOWN_CHOICES ? '…, ' : ''}${last.join(', ')})`;
}

/** `root` leads to the flow in its document, and `choices` to where the problem shows. */
export function problemOf(
  finding: Finding,
  root: PathSegments,
  choices: CheckedPath['choices'],
): Problem {
  const path = `path${spell(choices)}`;
  if (!('read' in finding)) {
    const at = [...root, ...finding.outline.at];
    if (finding.code === 'silent_end') {
      const hint = 'Add a "say", or an "end" with a message.';
      return warning(finding.code, at, `This ${path} ends without saying anything.`, hint);
    }
    const message = `This ${path} jumps back until max_steps fails the run: nothing in a pass can lead out.`;
    const hint = 'Test something that a pass changes. To ask again, add "always: true".';
    return warning(finding.code, at, message, hint);
  }
  const { code, read, sure } = finding;
  const at = [...root, ...read.at];
  if (code === 'missing_output') {
    const message = `The step "${read.name}" has not succeeded on this ${path}, so reading its output fails the run.`;
    return error(code, at, message, 'Read it in the same branch, or add "| default: …".');
  }
  const message = `The variable "${read.name}" is never filled on this ${path}`;
  const hint = 'Fill it on every path that leads here, or add "| default: …".';
  return sure
    ? error(code, at, `${message}, so reading it fails the run.`, hint)
    : warning(code, at, `${message}, unless the run is started with it.`, hint);
}
