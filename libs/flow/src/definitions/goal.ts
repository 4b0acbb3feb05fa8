import { didYouMean, type JsonObject, ownValue, type Problem, textOf } from '@playbus/contracts';
import { error, warning } from './problems';

// Braces around anything but a name, such as a piece of JSON, are text.
const NAME = String.raw`([\p{L}_][\p{L}\p{N}_.-]*)`;
/** `{name}`, or Synap's older `@{arg:name:type}`. */
const PLACEHOLDER = new RegExp(String.raw`\{\s*${NAME}\s*\}|@\{arg:${NAME}(?::[^{}]*)?\}`, 'gu');
const FOREIGN_PLACEHOLDER = /\{\{\s*([^{}\s]*)[^{}]*\}\}/g;

export function checkGoal(template: string, declared: string[]): Problem[] {
  const at = ['goalTemplate'];
  const problems: Problem[] = [];
  const rest = template.replace(FOREIGN_PLACEHOLDER, (written, name: string) => {
    const hint = `Declare a param and write it in single braces, as {${name}}.`;
    problems.push(error('invalid_placeholder', at, `A goal cannot use "${written}".`, hint));
    return '';
  });
  for (const { 1: braced, 2: older = '', index } of rest.matchAll(PLACEHOLDER)) {
    const name = braced ?? older;
    if (!declared.includes(name)) {
      const hint = didYouMean(name, declared) ?? 'Declare it under params.';
      problems.push(error('undeclared_param', at, `No param is called "${name}".`, hint));
    } else if (rest[index - 1] === '$') {
      const message = `In a goal, the $ before "{${name}}" is printed as a dollar sign.`;
      problems.push(warning('literal_dollar', at, message));
    }
  }
  return problems;
}

/** Fills each `{name}` once: what a value holds is never read as a placeholder. */
export function renderGoal(
  { goalTemplate, name: title }: { goalTemplate?: string; name: string },
  variables: JsonObject,
): string {
  return (
    goalTemplate?.replace(PLACEHOLDER, (_, braced: string | undefined, older: string) => {
      const name = braced ?? older;
      const value = ownValue(variables, name) ?? null;
      if (value === null) return `(${name} not given)`;
      return textOf(value);
    }) ?? title
  );
}
