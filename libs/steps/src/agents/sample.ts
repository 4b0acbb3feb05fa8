import { isJsonObject, type Json, type JsonObject, ownValue } from '@playbus/contracts';

/** Where a schema refers to itself, lists are left empty from here down. */
const MAX_DEPTH = 8;
const MAX_SIZE = 1000;

const FORMATS: Record<string, string> = {
  email: 'mock@example.com',
  uri: 'https://example.com/',
  date: '2027-01-01',
  'date-time': '2027-01-01T00:00:00Z',
  time: '00:00:00Z',
  uuid: '00000000-0000-4000-8000-000000000000',
};

function numberAt(schema: JsonObject, key: string): number | undefined {
  return typeof schema[key] === 'number' ? schema[key] : undefined;
}

function sampleText(schema: JsonObject): string {
  const least = Math.min(numberAt(schema, 'minLength') ?? 0, MAX_SIZE);
  const text = 'mock'.padEnd(least, 'x').slice(0, numberAt(schema, 'maxLength'));
  return ownValue(FORMATS, schema.format as string) ?? text;
}

function sampleNumber(schema: JsonObject): number {
  const [above, below] = [
    numberAt(schema, 'exclusiveMinimum'),
    numberAt(schema, 'exclusiveMaximum'),
  ];
  const low = above ?? numberAt(schema, 'minimum') ?? -Infinity;
  const high = below ?? numberAt(schema, 'maximum') ?? Infinity;
  const unit = numberAt(schema, 'multipleOf') ?? 1;
  const [first, last] = [Math.ceil(low / unit) * unit, Math.floor(high / unit) * unit];
  const fits = (value: number): boolean =>
    Number.isFinite(value) && value >= low && value <= high && value !== above && value !== below;
  return [unit, first, first + unit, last, last - unit].find(fits) ?? (low + high) / 2;
}

/** A value that fits a JSON Schema. For text with a `pattern`, that takes `examples` or a `default`. */
export function sampleOf(root: JsonObject): Json {
  let room = MAX_SIZE * MAX_DEPTH;
  const sample = (schema: Json | undefined, depth: number): Json => {
    if (!isJsonObject(schema) || depth > 2 * MAX_DEPTH || room-- <= 0) return null;
    const first = (key: string): Json | undefined =>
      Array.isArray(schema[key]) ? schema[key][0] : undefined;
    const given = [schema.const, first('examples'), schema.default, first('enum')];
    const stated = given.find((value) => value !== undefined);
    if (stated !== undefined) return stated;
    if (typeof schema.$ref === 'string') return sample(resolve(root, schema.$ref), depth + 1);
    const branch = first('anyOf') ?? first('oneOf') ?? first('allOf');
    if (branch && !schema.type) return sample(branch, depth + 1);
    const types = [schema.type ?? (schema.properties ? 'object' : 'string')].flat();
    const isDeep = depth >= MAX_DEPTH;
    switch (types.find((type) => type !== 'null')) {
      case 'object': {
        const properties = isJsonObject(schema.properties) ? schema.properties : {};
        const required = (schema.required ?? []) as string[];
        const names = new Set([...(isDeep ? [] : Object.keys(properties)), ...required]);
        const entryOf = (name: string): [string, Json] => [
          name,
          sample(ownValue(properties, name), depth + 1),
        ];
        return Object.fromEntries([...names].map(entryOf));
      }
      case 'array': {
        const least = Math.max(numberAt(schema, 'minItems') ?? 0, isDeep ? 0 : 1);
        const length = Math.min(least, numberAt(schema, 'maxItems') ?? MAX_SIZE, MAX_SIZE);
        const items = Array.isArray(schema.prefixItems)
          ? schema.prefixItems
          : Array.from({ length }, () => schema.items ?? {});
        return items.map((item) => sample(item, depth + 1));
      }
      case 'string':
        return sampleText(schema);
      case 'number':
      case 'integer':
        return sampleNumber(schema);
      case 'boolean':
        return true;
      default:
        return null;
    }
  };
  return sample(root, 0);
}

function resolve(root: JsonObject, reference: string): Json | undefined {
  const step = (value: Json | undefined, key: string): Json | undefined =>
    isJsonObject(value) ? ownValue(value, key) : undefined;
  return reference.split('/').slice(1).reduce(step, root);
}
