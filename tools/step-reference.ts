import { type CatalogEntry, stepCatalog } from '@playbus/steps';

const INTRODUCTION = `# Steps

<!-- Written by \`npm run docs:steps\` from the files in libs/steps/src/kinds. Edit those. -->

Every kind of step, with its fields and its output. [Flows](flows.md) says how steps fit together,
and which keys they all take. Any field may hold [placeholders](expressions.md), unless it decides
the shape of the flow, as the cases of a \`switch\` do.`;

/** The text of docs/steps.md. */
export function stepReference(): string {
  const catalog = stepCatalog();
  const contents = catalog.map(({ type, summary }) => [`[\`${type}\`](#${type})`, summary]);
  return `${[INTRODUCTION, table(['Step', 'What it does'], contents), ...catalog.flatMap(section)].join('\n\n')}\n`;
}

function section(entry: CatalogEntry): string[] {
  const fields = entry.fields.map(({ name, aliases, required, expects, description }) => [
    [name, ...aliases].map(code).join(' or ') + (required ? ' (required)' : ''),
    expects,
    description,
  ]);
  const outputs = Object.entries(entry.output ?? {}).map(([name, holds]) => [code(name), holds]);
  return [
    `## ${entry.type}`,
    entry.summary,
    spellings(entry),
    ...(fields.length > 0 ? [table(['Field', 'Takes', 'Meaning'], fields)] : []),
    ...(outputs.length > 0 ? [table(['Output', 'Holds'], outputs)] : []),
  ];
}

function spellings({ type, shapes, isOutput, keyword }: CatalogEntry): string {
  const inGraph =
    code(`type: ${type}`) +
    (isOutput ? `, or an \`output\` node with ${code(`outputType: ${type}`)}` : '');
  const inSequence = code(keyword ? `${keyword}:` : `tool: ${type}`);
  return shapes
    .map((shape) => `In a ${shape}: ${shape === 'graph' ? inGraph : inSequence}.`)
    .join(' ');
}

function code(text: string): string {
  return `\`${text}\``;
}

function table(heads: string[], rows: string[][]): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [heads, heads.map(() => '---'), ...rows].map(line).join('\n');
}
