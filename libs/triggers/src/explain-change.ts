import { compileCondition, compileValue, type Expression } from '@playbus/expressions';
import { children, parseExpression, ParseProblem, type Scope } from '@playbus/expressions';
import { spellPath } from '@playbus/expressions';
import { changeOf, changeTest, type ChangeTrigger, conjuncts, recordScope } from './data-change';
import { type EventScope, shown } from './filter-tests';

/** What each field that a test reads came to. */
function readings(node: Expression, scope: Scope): string[] {
  if (node.kind === 'path')
    return [`${spellPath(node.path)} is ${shown(compileValue(node)(scope))}`];
  if (node.kind !== 'changed') return children(node).flatMap((child) => readings(child, scope));
  const didChange = compileCondition(node)(scope) === true;
  return [`${spellPath(node.path)} ${didChange ? 'changed' : 'did not change'}`];
}

/** What in `on` or `where` stops a trigger from firing. Undefined if nothing does. */
export function explainChange(trigger: ChangeTrigger, event: EventScope): string | undefined {
  const { on = [], where } = trigger;
  const tree = parseExpression(where?.condition ?? 'true');
  if (tree instanceof ParseProblem) return `where is not valid. ${tree.message}`;
  const miss = changeTest(trigger)?.miss(event);
  if (!miss) return undefined;
  if (miss === 'other_change') {
    const actual = event.change ? changeOf(event.change) : 'none of those';
    return `It fires on ${on.join(' and ')}, and this change is ${actual}.`;
  }
  if (miss === 'matched_before') {
    return `The record already met where (${where?.condition}) before this update. It fires only when a record starts to, unless it has "every: true".`;
  }
  const scope = recordScope(event);
  const failed = conjuncts(tree).find((test) => compileCondition(test)(scope) !== true) ?? tree;
  const facts = [...new Set(readings(failed, scope))].slice(0, 10).join(', ');
  return `The record does not meet where (${where?.condition})${facts && `: ${facts}`}.`;
}
