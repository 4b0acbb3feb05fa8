// A data contract says what a definition reads, stores and does, for the person who approves it.
import {
  didYouMean,
  isJsonObject,
  type JsonObject,
  type PathSegments,
  type Problem,
} from '@playbus/contracts';
import type { Compiled, StepUse } from '../../compile/context';
import { error, MAX_PROBLEMS, warning } from '../problems';
import type { Fields } from '../schema/documents';
import { checkShape } from './shape';

type Contract = NonNullable<NonNullable<Fields['metadata']>['dataContract']>;

/** Where a step can be declared: under `stores`, as an outside source, or as a kind of reaction. */
type Heading = 'stores' | 'gets' | Contract['reacts'][number]['kind'];

interface Conduct {
  does: string;
  headings: Heading[];
  /** It may be declared, but need not be. */
  optional?: true;
}

const AT = ['metadata', 'dataContract'];
const WRITES: Heading[] = ['stores', 'synap_write'];

/** The document as the other checks see it, since a contract binds only an agent. */
export function withoutContract(document: JsonObject): JsonObject {
  const { metadata } = document;
  if (!isJsonObject(metadata) || metadata.dataContract === undefined) return document;
  const others = Object.entries(metadata).filter(([key]) => key !== 'dataContract');
  return { ...document, metadata: Object.fromEntries(others) };
}

export function missingContract({ metadata }: JsonObject): Problem[] {
  if (isJsonObject(metadata) && (metadata.dataContract ?? null) !== null) return [];
  const message = 'An agent must say what this reads, stores and does, in metadata.dataContract.';
  const hint = 'Give it version: 1, a mode, and the lists gets, stores and reacts.';
  return [error('missing_contract', AT, message, hint)];
}

/** Its shape, and whether it is true of the flow's own steps. */
export function checkDataContract({ metadata }: JsonObject, compiled?: Compiled): Problem[] {
  const dataContract = isJsonObject(metadata) ? (metadata.dataContract ?? null) : null;
  if (dataContract === null) return [];
  const { fields, problems } = checkShape('automation', { metadata: { dataContract } });
  const contract = fields.metadata?.dataContract;
  if (!contract) return problems;
  const ofSteps = compiled?.flow
    ? [...unknownSteps(contract, compiled.stepIds), ...untruths(contract, compiled.uses)]
    : [];
  return [...problems, ...checkMode(contract), ...ofSteps].slice(0, MAX_PROBLEMS);
}

function checkMode({ mode, stores, reacts }: Contract): Problem[] {
  const fits =
    stores.length > 0 === (mode !== 'react') && reacts.length > 0 === (mode !== 'ingest');
  const hint = 'react has only reacts, ingest only stores, and ingest_and_react both.';
  const message = `The mode "${mode}" does not fit the contract's sections.`;
  return fits ? [] : [error('invalid_field', [...AT, 'mode'], message, hint)];
}

function unknownSteps(contract: Contract, stepIds: string[]): Problem[] {
  const known = new Set(stepIds);
  const named = (['gets', 'stores', 'reacts'] as const).flatMap((section) =>
    contract[section].flatMap(({ nodeIds }, index) =>
      nodeIds.map((id, place) => ({ id, at: [...AT, section, index, 'nodeIds', place] })),
    ),
  );
  return named
    .filter(({ id }) => !known.has(id))
    .slice(0, MAX_PROBLEMS)
    .map(({ id, at }) =>
      error('unknown_step', at, `The flow has no step "${id}".`, didYouMean(id, stepIds)),
    );
}

function conductOf({ verb: { risk, owner }, source }: StepUse): Conduct | undefined {
  switch (risk) {
    case 'read':
    case 'gate':
      return undefined;
    case 'notify':
      return { does: 'tells someone in the workspace', headings: ['notification'] };
    case 'process':
      return { does: 'starts another run', headings: ['process'] };
    case 'send':
      return { does: 'sends to someone outside', headings: ['external_write'] };
    case 'call':
      return typeof source.method === 'string' && /^(?:get|head)$/i.test(source.method)
        ? { does: 'reads from an outside service', headings: ['gets', 'external_write'] }
        : { does: 'calls an outside service', headings: ['external_write'] };
    case 'write':
    case 'delete':
    case 'configure':
    case 'access':
      return owner === 'execution'
        ? { does: 'keeps notes for its own runs', headings: WRITES, optional: true }
        : { does: 'writes to the workspace', headings: WRITES };
  }
}

function describe(heading: Heading): string {
  if (heading === 'stores') return 'under stores';
  return heading === 'gets'
    ? 'under gets with the origin external'
    : `under reacts with the kind ${heading}`;
}

function untruths({ gets, stores, reacts }: Contract, uses: StepUse[]): Problem[] {
  const claims: { heading: Heading; nodeIds: string[]; at: PathSegments }[] = [
    ...stores.map(({ nodeIds }, index) => ({
      heading: 'stores' as const,
      nodeIds,
      at: [...AT, 'stores', index],
    })),
    ...reacts.map(({ kind, nodeIds }, index) => ({
      heading: kind,
      nodeIds,
      at: [...AT, 'reacts', index, 'kind'],
    })),
  ];
  const claimsOf = new Map<string, typeof claims>();
  for (const claim of claims) {
    for (const id of new Set(claim.nodeIds)) {
      if (!claimsOf.has(id)) claimsOf.set(id, []);
      claimsOf.get(id)?.push(claim);
    }
  }
  const fetched = new Set(gets.flatMap((item) => (item.origin === 'external' ? item.nodeIds : [])));
  const acting = new Set<string>();
  const problems = uses.flatMap((use): Problem[] => {
    const { stepId } = use;
    const conduct = conductOf(use);
    if (!conduct) return [];
    acting.add(stepId);
    const { does, headings, optional } = conduct;
    const made = claimsOf.get(stepId) ?? [];
    if (made.some(({ heading }) => headings.includes(heading))) return [];
    if (headings.includes('gets') && fetched.has(stepId)) return [];
    const hint = `List "${stepId}" ${headings.map(describe).join(', or ')}.`;
    const [wrong] = made;
    if (wrong) {
      const message = `The step "${stepId}" ${does}, but is declared ${describe(wrong.heading)}.`;
      return [error('misdeclared_step', wrong.at, message, hint)];
    }
    const message = `The step "${stepId}" ${does}, and the contract does not say so.`;
    return optional ? [] : [error('undeclared_step', AT, message, hint)];
  });
  const idle = claims.filter(({ nodeIds }) => !nodeIds.some((id) => acting.has(id)));
  const message = 'None of the steps that this item names writes or reaches out.';
  return [...problems, ...idle.map(({ at }) => warning('idle_declaration', at, message))];
}
