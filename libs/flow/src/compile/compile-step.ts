import type { StepKind } from '@playbus/steps';
import { addNode, newBlock, newNode, type Site } from './blocks';
import { compileFields } from './compile-fields';
import type { Findings } from './context';
import type { Directory } from './directory';
import { Names } from './names';
import { applySingulars, RECORDS_AT_ONCE } from './per-record';
import { compileAsk } from './questions';
import { isReserved } from './roots';
import { queryTraits } from './ties';

/** Fills in what the site's node does. The steps that it can read have been compiled. */
export function compileStep(site: Site, directory: Directory, findings: Findings): void {
  const { step, node } = site;
  const { kind } = step;
  if (!kind) return;
  const names = new Names(site, directory, findings);
  const { resolve, choosesHost, filter } = compileFields(kind.fields, step, names, findings);
  node.resolve = resolve;
  node.written = { step, trees: names.trees, names };
  if (choosesHost) node.risk = 'send';
  if (kind.type === 'loop')
    node.concurrency = (step.fields.get('concurrency')?.value ?? 1) as number;
  if (kind.type === 'ask') compileAsk(site, findings);
  if (kind.each) compileEach(site, kind.each, names, findings);
  checkNewNames(site, findings);
  const perRecord = applySingulars(site, names, directory, findings);
  directory.traits.set(site, queryTraits(site, filter, perRecord, names, directory));
}

/** The one step in the body of a kind that repeats something of its own. */
function compileEach({ step, node }: Site, each: StepKind, names: Names, findings: Findings): void {
  const supplied = Object.entries(each.respell?.({}) ?? {});
  const fields = new Map([
    ...step.fields,
    ...supplied.map(([name, value]) => [name, { name, value, at: step.at }] as const),
  ]);
  const inner = newNode(`${step.id}.record`, each, step.policy);
  node.body = newBlock();
  node.concurrency = RECORDS_AT_ONCE;
  names.recordBlock = node.body;
  inner.entry = true;
  inner.resolve = compileFields(
    each.fields,
    { fields, source: step.source },
    names,
    findings,
  ).resolve;
  addNode(node.body, inner);
}

function checkNewNames({ step: { kind, source, fields, at } }: Site, findings: Findings): void {
  const item = fields.get('itemVariable');
  const variablesAt = fields.get('variables')?.at ?? at;
  const made = [
    ...(kind?.fills?.(source) ?? []).map((name) => ({ name, at: [...variablesAt, name] })),
    ...(item ? [{ name: item.value as string, at: item.at }] : []),
  ];
  for (const { name, at } of made) {
    if (kind?.type === 'set' && findings.context.declarations?.get(name)?.secure) {
      const message = `"${name}" is secure, and a value that a step sets is in the run's record.`;
      findings.error('secure_misused', at, message, 'Fill it with "ask" or a starting value.');
    }
    if (isReserved(name) || /^$|[\s.{}[\]]/.test(name)) {
      const hint =
        'A name is one word, and none that Playbus uses itself, such as "steps" or "trigger".';
      findings.error('invalid_name', at, `"${name}" cannot be the name of a variable.`, hint);
    }
  }
}
