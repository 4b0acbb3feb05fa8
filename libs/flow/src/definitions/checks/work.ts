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
