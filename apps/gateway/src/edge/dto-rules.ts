import type { Type } from '@nestjs/common';
import { getMetadataStorage, type ValidationArguments, ValidationTypes } from 'class-validator';

type Dto = Record<string, unknown>;

export interface DtoRules {
  fields: string[];
  /** Whether class-validator would find nothing wrong. */
  accepts(dto: object): boolean;
}

const known = new Map<Type, DtoRules>();

/**
 * A DTO's rules, looked up once. `validateSync` searches those of every DTO on each call, which
 * is too costly for every published event, so it is left to explain what is refused.
 */
export function rulesOf(type: Type): DtoRules {
  let rules = known.get(type);
  if (!rules) known.set(type, (rules = collect(type)));
  return rules;
}

function collect(type: Type): DtoRules {
  const storage = getMetadataStorage();
  const all = storage.getTargetValidationMetadatas(type, '', true, false);
  const isOptional = (field: string): boolean =>
    all.some(({ propertyName, name }) => propertyName === field && name === 'isOptional');
  const tests = all
    .filter(({ name }) => name !== 'isOptional')
    .map(({ type: kind, propertyName: property, constraints, constraintCls, each }) => {
      const optional = isOptional(property);
      const validators = storage.getTargetValidatorConstraints(constraintCls);
      return (object: Dto): boolean => {
        const value = object[property];
        if (optional && value === undefined) return true;
        if (kind !== ValidationTypes.CUSTOM_VALIDATION || each) return false;
        const about: ValidationArguments = {
          value,
          constraints,
          property,
          object,
          targetName: type.name,
        };
        return validators.every(({ instance }) => instance.validate(value, about) === true);
      };
    });
  return {
    fields: [...new Set(all.map(({ propertyName }) => propertyName))],
    accepts: (dto: object): boolean => tests.every((test) => test(dto as Dto)),
  };
}
