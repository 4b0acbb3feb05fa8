import { structuredPatch } from 'diff';
import { type ReactNode, useMemo } from 'react';
import classes from './code.module.css';

const PATIENCE_MS = 500;

function changedLines(before: string, after: string): string[] {
  const patch = structuredPatch('', '', before, after, '', '', {
    context: 4,
    timeout: PATIENCE_MS,
  });
  // Texts too unlike to compare in time are shown as one replacing the other.
  if (!patch) {
    const marked = (mark: string, text: string): string[] =>
      text.split('\n').map((line) => mark + line);
    return [...marked('-', before), ...marked('+', after)];
  }
  return patch.hunks
    .flatMap(({ lines, oldStart }) => (oldStart > 1 ? [' ⋯', ...lines] : lines))
    .filter((line) => !line.startsWith('\\'));
}

/** The lines that differ between two texts, with a few around them. */
export function TextDifference({ before, after }: { before: string; after: string }): ReactNode {
  const lines = useMemo(() => changedLines(before, after), [before, after]);
  return (
    <pre className={classes.code}>
      {lines.length === 0 && <span className={classes.line}>No difference.</span>}
      {lines.map((line, index) => {
        const Line = line.startsWith('+') ? 'ins' : line.startsWith('-') ? 'del' : 'span';
        return (
          <Line key={index} className={classes.line}>
            {`${line.charAt(0)} ${line.slice(1)}`}
          </Line>
        );
      })}
    </pre>
  );
}
