import { didYouMean, type PathSegments, type Problem } from '@playbus/contracts';
import { error } from '../problems';
import type { Fields } from '../schema/documents';

const NEEDED_BY_CHECK = { evidence: 'evidenceKey', capability: 'capability' } as const;

/** What the schemas of stages and criteria cannot say. */
export function checkWork({ stages = [], criteria = [] }: Fields): Problem[] {
  const stageKeys = stages.map(({ key }) => key);
  const checkCriteria = (list: typeof criteria, at: PathSegments): Problem[] => [
    ...repeatedKeys(list, at),
    ...list.flatMap(({ stageKey, check }, index) => {
      const problems: Problem[] = [];
      if (stageKey !== undefined && !stageKeys.includes(stageKey)) {
        const message = `No stage has the key "${stageKey}".`;
        const hint = didYouMean(stageKey, stageKeys);
        problems.push(error('unknown_stage', [...at, index, 'stageKey'], message, hint));
      }
      if (check.kind !== 'evidence' && check.kind !== 'capability') return problems;
      const needed = NEEDED_BY_CHECK[check.kind];
      if (check[needed]) return problems;
      const message = `A check by ${check.kind} needs ${needed}.`;
      return [...problems, error('missing_field', [...at, index, 'check', needed], message)];
    }),
  ];
  return [
    ...repeatedKeys(stages, ['stages']),
    ...checkCriteria(criteria, ['criteria']),
    ...stages.flatMap((stage, index) =>
      checkCriteria(stage.criteria ?? [], ['stages', index, 'criteria']),
    ),
  ];
}

function repeatedKeys(items: { key: string }[], at: PathSegments): Problem[] {
  const seen = new Set<string>();
  return items.flatMap(({ key }, index) =>
    seen.size < seen.add(key).size
      ? []
      : [error('duplicate_key', [...at, index, 'key'], `The key "${key}" is used twice.`)],
  );
}

/** A data contract's mode must fit its sections, and it can name only the flow's own nodes. */
export function checkDataContract({ metadata }: Fields, nodeIds?: string[]): Problem[] {
  const contract = metadata?.dataContract;
  if (!contract) return [];
  const at = ['metadata', 'dataContract'];
  const { mode, stores, reacts } = contract;
  const problems: Problem[] = [];
  if (stores.length > 0 !== (mode !== 'react') || reacts.length > 0 !== (mode !== 'ingest')) {
    const hint = 'react has only reacts, ingest only stores, and ingest_and_react both.';
    const message = `The mode "${mode}" does not fit the contract's sections.`;
    problems.push(error('invalid_field', [...at, 'mode'], message, hint));
  }
  if (!nodeIds) return problems;
  for (const section of ['gets', 'stores', 'reacts'] as const) {
    contract[section].forEach((item, index) => {
      item.nodeIds.forEach((id, place) => {
        if (nodeIds.includes(id)) return;
        const path = [...at, section, index, 'nodeIds', place];
        const message = `The flow has no step "${id}".`;
        problems.push(error('unknown_step', path, message, didYouMean(id, nodeIds)));
      });
    });
  }
  return problems;
}
