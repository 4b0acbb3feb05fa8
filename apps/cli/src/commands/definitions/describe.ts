import { type Definition, isJsonObject, type JsonObject } from '@playbus/contracts';
import { localTime, status } from '../../output/format';
import { print, printFields, printHeading, printProblems, printSection } from '../../output/print';
import { styled, type Text } from '../../output/text';
import { triggerInFull, upcoming } from './describe-trigger';

export function printDefinition(definition: Definition): void {
  const { id, name, version, startedBy, updatedAt, problems } = definition;
  print(styled('bold', name), styled('dim', ` version ${version}`));
  printFields({
    Id: id,
    Status: status(definition.status),
    About: text(definition.description),
    Trigger: startedBy.map(triggerInFull).join('; '),
    Next: upcoming(startedBy),
    Runs: runTotals(definition),
    Goal: text(definition.goalTemplate),
    Saved: localTime(updatedAt),
  });
  printSection('Parameters', parameters(definition).map(parameterRow));
  printSection('Steps', stepRows(definition.flowDefinition));
  if (problems.length === 0) return;
  printHeading('Problems');
  printProblems(problems);
}

function runTotals({ runCount, successCount, failureCount, lastRunAt }: Definition): string {
  if (typeof lastRunAt !== 'string') return '';
  const [all, completed, failed] = [runCount, successCount, failureCount].map(Number);
  return `${all} (${completed} completed, ${failed} failed), the last at ${localTime(lastRunAt)}`;
}

export function parameters({ params, variables }: Definition): JsonObject[] {
  const named = Object.entries(isJsonObject(variables) ? variables : {});
  return [
    ...objects(params),
    ...named.map(([name, fields]) => ({ ...objects([fields])[0], name })),
  ];
}

function parameterRow({ name, type, required, description }: JsonObject): Text[] {
  return [text(name), styled('dim', text(type)), required ? 'required' : '', text(description)];
}

function stepRows(flow: unknown): Text[][] {
  if (!isJsonObject(flow)) return [];
  const edges = objects(flow.edges);
  return objects(flow.nodes).map(({ id, type, data }) => {
    const next = edges
      .filter(({ source }) => source === id)
      .map(({ sourceHandle, target }) => `${text(sourceHandle)} → ${text(target)}`.trim());
    const kind = (isJsonObject(data) && text(data.outputType)) || text(type);
    return [text(id), styled('dim', kind), next.join(', ')];
  });
}

// A draft is saved whatever is wrong with it, so no field's shape is certain.
function text(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

function objects(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.filter(isJsonObject) : [];
}
