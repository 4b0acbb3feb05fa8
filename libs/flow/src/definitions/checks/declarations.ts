import { type Declaration, labelKey, patternProblem } from '@playbus/answers';
import type { PathSegments, Problem } from '@playbus/contracts';
import { error } from '../problems';

const MAX_FIELDS = 100;

function checkFields({ type, fields, pattern }: Declaration, at: PathSegments): Problem[] {
  const fieldsAt = [...at, 'fields'];
  if (type !== 'document') {
    const hint = 'Add "type: document".';
    return fields ? [error('invalid_field', fieldsAt, 'Only a document has fields.', hint)] : [];
  }
  if (pattern) {
    const hint = 'Put it on one of the fields.';
    return [error('invalid_field', [...at, 'pattern'], 'A document has no pattern.', hint)];
  }
  const entries = Object.entries(fields ?? {});
  if (entries.length === 0) return [error('missing_field', fieldsAt, 'A document needs fields.')];
  if (entries.length > MAX_FIELDS) {
    return [error('too_many_inputs', fieldsAt, `A document may have ${MAX_FIELDS} fields.`)];
  }
  const owners = new Map<string, string>();
  return entries.flatMap(([name, field]) => {
    const keys = [name, field.label ?? name].map(labelKey);
    const twin = keys.map((key) => owners.get(key)).find(Boolean);
    for (const key of keys) owners.set(key, name);
    if (!twin) return checkDeclaration(field, [...fieldsAt, name]);
    const message = `"${name}" and "${twin}" would be read from the same label.`;
    return [error('duplicate_name', [...fieldsAt, name], message)];
  });
}

/** Whether answers can be read for a param, a variable or a document's field. */
export function checkDeclaration(declaration: Declaration, at: PathSegments): Problem[] {
  const { type, options, pattern } = declaration;
  const problems = checkFields(declaration, at);
  if (type === 'choice' && !options) {
    problems.push(error('missing_field', [...at, 'options'], 'A choice needs options.'));
  } else if (type !== 'choice' && options) {
    const hint = 'Add "type: choice".';
    problems.push(error('invalid_field', [...at, 'options'], 'Only a choice has options.', hint));
  }
  const unusable = pattern && patternProblem(pattern);
  if (unusable) problems.push(error('invalid_pattern', [...at, 'pattern'], unusable));
  return problems;
}
