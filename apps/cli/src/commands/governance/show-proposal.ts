import {
  isJsonObject,
  type Json,
  type ReviewedProposal,
  type SourceFile,
  stringifyJson,
} from '@playbus/contracts';
import { localTime, status } from '../../output/format';
import { print, printFields, printHeading, printRows } from '../../output/print';
import { styled } from '../../output/text';

/** Users' handles, by their ids. */
type Handles = ReadonlyMap<string, string>;

/** Nothing is cut short: an approval covers what it showed. */
function printValues(values: Json, handles?: Handles): void {
  const rows = Object.entries(isJsonObject(values) ? values : { value: values }).flatMap(
    ([name, value]) => {
      const handle = typeof value === 'string' && handles?.get(value);
      if (handle) return [[styled('dim', name), `${handle} (${value})`]];
      const lines =
        typeof value === 'string' ? value.split('\n') : stringifyJson(value, 2).split('\n');
      const isShort = typeof value !== 'string' && stringifyJson(value).length <= 72;
      return (isShort ? [stringifyJson(value)] : lines).map((line, index) => [
        styled('dim', index === 0 ? name : ''),
        line,
      ]);
    },
  );
  printRows(rows, '  ');
}

export function printProposal(proposal: ReviewedProposal, handles: Handles): void {
  const { action, reasoning, difference, context, expiresAt, releaseAt, needsEdit, error } =
    proposal;
  print(styled('bold', proposal.summary));
  printFields({
    Proposal: proposal.id,
    Status: status(proposal.status),
    Why: proposal.reason,
    From: proposal.step?.definitionName ?? `a key of the kind ${proposal.actor.kind}`,
    Run: proposal.runId,
    Filed: localTime(proposal.createdAt),
    Expires: expiresAt && localTime(expiresAt),
    'Held until': releaseAt && localTime(releaseAt),
    'Needs an edit': needsEdit,
    Note: proposal.note,
    Error: error && styled('red', error.message),
  });
  printHeading(action.verb);
  const { files } = action.args as { files?: SourceFile[] };
  if (!files) printValues(action.args, handles);
  for (const { name = 'source', source } of files ?? []) printValues({ [name]: source });
  if (difference) {
    printHeading('Changes');
    const shown = (value?: Json): string => (value === undefined ? '(none)' : stringifyJson(value));
    printRows(
      difference.map(({ path, before, after }) => [path, shown(before), '→', shown(after)]),
      '  ',
    );
  }
  if (context) {
    printHeading('Context');
    printValues(context, handles);
  }
  if (Object.keys(reasoning).length === 0) return;
  printHeading('Reasoning');
  printFields({
    Summary: reasoning.summary,
    Trigger: Object.values(reasoning.trigger ?? {})
      .map((value) =>
        typeof value === 'string' && handles.has(value) ? `by ${handles.get(value)}` : value,
      )
      .join(', '),
    Records: reasoning.records
      ?.map(({ profileSlug, title }) => `${profileSlug} "${title}"`)
      .join(', '),
    Steps: reasoning.steps?.map(({ nodeId }) => nodeId).join(' → '),
  });
}
