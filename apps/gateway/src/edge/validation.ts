import type { ArgumentMetadata, PipeTransform, Type } from '@nestjs/common';
import {
  didYouMean,
  formatPath,
  invalid,
  isJsonObject,
  type PathSegments,
  type Problem,
  storableText,
  parseJson,
  stringifyJson,
} from '@playbus/contracts';
import { validateSync } from 'class-validator';
import { rulesOf } from './dto-rules';
import { Refused } from './errors';

/**
 * Reads `given` as a DTO and adds what is wrong with it to `problems`. Fields are taken as they
 * are, because class-transformer's deep copy drops users' `__proto__` and `constructor` keys.
 * A null field counts as left out.
 */
export function readDto<Dto extends object>(
  type: Type<Dto>,
  given: unknown,
  problems: Problem[],
  at: PathSegments = [],
): Dto {
  const dto = new type();
  const report = (code: string, path: PathSegments, message: string, hint?: string): void =>
    void problems.push({ severity: 'error', code, message, hint, path: formatPath(path) });
  if (!isJsonObject(given)) {
    report('invalid_type', at, 'A JSON object is expected.');
    return dto;
  }
  const { fields, accepts } = rulesOf(type);
  for (const name of Object.keys(given)) {
    if (fields.includes(name)) (dto as Record<string, unknown>)[name] = given[name] ?? undefined;
    else if (problems.length < 100) {
      report(
        'unknown_field',
        [...at, name],
        `There is no field "${name}".`,
        didYouMean(name === 'payload' && fields.includes('data') ? 'data' : name, fields),
      );
    }
  }
  if (accepts(dto)) return dto;
  for (const { property, value, constraints = {} } of validateSync(dto, {
    stopAtFirstError: true,
  })) {
    if (value === undefined) report('missing_field', [...at, property], `${property} is required.`);
    else report('invalid_field', [...at, property], `${Object.values(constraints)[0]}.`);
  }
  return dto;
}

export function refuseProblems(problems: Problem[]): void {
  if (problems.length > 0) throw new Refused(invalid('invalid_request', problems));
}

/** Checks each body and query whose parameter is typed as a class with validation rules. */
export class RequestValidation implements PipeTransform {
  transform(value: unknown, { type, metatype }: ArgumentMetadata): unknown {
    if (type === 'param' && typeof value === 'string') return storableText(value);
    if (type === 'custom' || !metatype || rulesOf(metatype).fields.length === 0) return value;
    const problems: Problem[] = [];
    // A body is made storable as it is parsed; a query string is not.
    const given = type === 'query' ? parseJson(stringifyJson(value)) : value;
    const dto = readDto(metatype, given ?? {}, problems);
    refuseProblems(problems);
    return dto;
  }
}
