import type { JsonObject } from '@playbus/contracts';
import { z } from 'zod';
import type { StepKind } from './define-step';
import type { Fields } from './fields/field';
import { STEP_KINDS } from './registry';

export interface CatalogField {
  name: string;
  aliases: string[];
  required: boolean;
  expects: string;
  description: string;
}

/** One kind of step, for people and for editors. */
export interface CatalogEntry {
  type: string;
  summary: string;
  shapes: ('graph' | 'sequence')[];
  /** In a graph it may also be written as an `output` node with this `outputType`. */
  isOutput: boolean;
  /** The key that writes it in a sequence, beside `tool:`. */
  keyword?: string;
  /** Whether it performs an action, and so takes `retry` and `timeout`. */
  acts: boolean;
  fields: CatalogField[];
  /** What each field of the output holds. Absent if it may have any. */
  output?: Record<string, string>;
  /** JSON Schema of its fields, under all their spellings. It leaves other keys open. */
  input: JsonObject;
}

export function stepCatalog(): CatalogEntry[] {
  return [...STEP_KINDS.values()].map((kind) => {
    const { type, summary, only, keyword, output } = kind;
    const fields = Object.entries(writtenFields(kind)).map(([name, field]) => ({
      name,
      aliases: Object.entries(kind.aliases ?? {}).flatMap(([alias, main]) =>
        main === name ? alias : [],
      ),
      required: field.required,
      expects: field.expects,
      description: field.description,
    }));
    return {
      type,
      summary,
      shapes: only ? [only] : ['graph', 'sequence'],
      isOutput: kind.isOutput ?? false,
      keyword,
      acts: kind.mock !== undefined,
      fields,
      output,
      input: inputSchema(kind, fields),
    };
  });
}

/** The kind's own fields, and those of its `each` that `respell` does not fill in. */
export function writtenFields({ fields, each }: StepKind): Fields {
  const supplied = each?.respell?.({}) ?? {};
  const perItem = Object.entries(each?.fields ?? {}).filter(([name]) => !(name in supplied));
  return { ...fields, ...Object.fromEntries(perItem) };
}

function inputSchema(kind: StepKind, described: CatalogField[]): JsonObject {
  const fields = writtenFields(kind);
  const entries = described.flatMap(({ name, aliases, required, description }) => {
    const schema = (fields[name]?.schema as z.ZodType).describe(description);
    // With another way to say it, no one key is required.
    const needed = required && aliases.length === 0 && !kind.respell;
    return [name, ...aliases].map((key) => [key, needed ? schema : schema.optional()] as const);
  });
  const labels = (kind.labels ?? []).map((key) => [key, z.unknown().optional()] as const);
  const { $schema: _dialect, ...schema } = z.toJSONSchema(
    z.looseObject(Object.fromEntries([...entries, ...labels])),
    {
      io: 'input',
      unrepresentable: 'any',
      override({ zodSchema, jsonSchema }) {
        if (zodSchema instanceof z.ZodBigInt) jsonSchema.type = 'integer';
      },
    },
  );
  return schema as JsonObject;
}
