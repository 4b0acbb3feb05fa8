/**
 * Conditions, templates and filters all parse to one plain-data tree, `Expression`. Parse and
 * compile once per definition; call the compiled function once per evaluation.
 *
 *   const tree = parseTemplate('Hi {{ user.name }}');       // Expression | ParseProblem
 *   const render = compileText(tree, 'html');
 *   const text = render({ lookup, now });                   // string | EvaluationFailure
 *
 * Nothing here throws on a user's input: tell problems and failures apart with `instanceof`.
 */
export { compileCondition, compileValue, type Evaluator } from './evaluation/compile';
export { compileField } from './evaluation/compile-field';
export { EvaluationFailure } from './evaluation/failure';
export type { Scope } from './evaluation/scope';
export { bind, type ClosedFilter, compileFilter } from './filters/bind';
export { parseFilter, parseFilterObject } from './filters/filter-object';
export { fieldMatches } from './filters/field-matches';
export { kindKey } from './kind-key';
export { filterSql } from './sql/filter-sql';
export { propertyKeys } from './sql/indexed-sql';
export { orderSql } from './sql/order-sql';
export type { SqlTarget } from './sql/target';
export { quoteBareText, withBareWords } from './syntax/bare-words';
export { ParseProblem } from './syntax/parse-problem';
export { parseExpression, parseTemplate, parseTransform } from './syntax/parse';
export { type Reference, references, rewritePaths } from './syntax/references';
export { children, EACH, type Expression, type Path, type Segment, spellPath } from './syntax/tree';
export { asData, type Destination, looksLikeJson } from './templates/destinations';
export { compileText } from './templates/text';
export { hostReferences } from './templates/url-host';
export { type ParsedValue, parseValueTemplate } from './templates/value-template';
export { equal, equalityKey, order } from './values/compare';
export { instantOf } from './values/instants';
