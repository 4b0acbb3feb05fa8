import type { ReviewedProposal } from '@playbus/contracts';
import { useTargets } from '../../tasks/names';
import { labelOf } from '../actions/words';

/** A proposal's summary, with a record, playbook or automation by its name rather than its id. */
export function useTitles(): (proposal: ReviewedProposal) => string {
  const targetOf = useTargets();
  return ({ summary, risk, entity, changeType, targetId }) => {
    if (risk === 'gate') return summary;
    if (entity) return `${labelOf(changeType)} ${entity.profileSlug} "${entity.title}"`;
    const target = targetId && targetOf(targetId);
    return target ? summary.replace(targetId, () => target.label) : summary;
  };
}
