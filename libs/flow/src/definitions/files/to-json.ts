import { isJsonObject, type Json, type Limits, storableText } from '@playbus/contracts';
import { isAlias, isMap, isScalar, type ParsedNode, type Scalar, type YAMLMap } from 'yaml';

/** Something wrong with the text itself, at an offset in it. */
export interface Flaw {
  severity: 'error' | 'warning';
  code: string;
  message: string;
  hint?: string;
  offset: number;
}

interface Measured {
  value: Json;
  /** Roughly its length as JSON, with every alias written out. */
  size: number;
  depth: number;
}

const NOTHING: Measured = { value: null, size: 4, depth: 0 };
const MAX_DIGITS = 1000;

/**
 * Turns the YAML nodes of one file into JSON values. The library's own conversion limits the number
 * of aliases rather than the size that they come to, and takes quadratic time to find repeated keys.
 */
export class JsonBuilder {
  readonly flaws: Flaw[] = [];
  private readonly anchors = new Map<string, Measured>();
  private aliased = 0;

  constructor(
    private readonly limits: Limits,
    private readonly isJson: boolean,
  ) {}

  document(root: ParsedNode | null): Json {
    this.anchors.clear();
    // As in a request's body, the limit is on what lies below the document's own fields.
    return this.node(root, this.limits.nesting + 1).value;
  }

  private node(node: ParsedNode | null, levels: number): Measured {
    if (!node) return NOTHING;
    const built = this.build(node, levels);
    if (node.anchor) this.anchors.set(node.anchor, built);
    return built;
  }

  private build(node: ParsedNode, levels: number): Measured {
    if (isScalar(node)) return this.scalar(node);
    if (isAlias(node)) {
      const target = this.anchors.get(node.source);
      if (!target) {
        return this.refuse(
          node,
          'unknown_anchor',
          `No earlier value has the anchor "${node.source}".`,
        );
      }
      if (target.depth > levels) return this.tooDeep(node);
      this.aliased += target.size;
      if (this.aliased <= this.limits.eventBytes) return target;
      const message = `Aliases expand to more than ${this.limits.eventBytes} bytes (PLAYBUS_MAX_EVENT_BYTES).`;
      return this.refuse(node, 'aliases_too_large', message);
    }
    if (levels === 0) return this.tooDeep(node);
    if (isMap(node)) return this.map(node, levels - 1);
    const items = node.items.map((item) => this.node(item, levels - 1));
    return measure(
      items.map(({ value }) => value),
      items,
    );
  }

  private map({ items }: YAMLMap.Parsed, levels: number): Measured {
    const own = new Map<string, Json>();
    const merged: Json[] = [];
    const parts = items.map(({ key, value }): Measured => {
      const name = isScalar(key) ? storableText(String(key.value ?? '')) : '';
      const part = this.node(value, levels);
      if (name === '<<' && isScalar(key) && key.type === 'PLAIN') {
        const sources = Array.isArray(part.value) ? part.value : [part.value];
        if (sources.every(isJsonObject)) merged.push(sources);
        else this.refuse(key, 'invalid_syntax', '"<<" can merge only keys with values.');
      } else if (own.has(name)) {
        this.refuse(key, 'duplicate_key', `The key "${name}" is written twice.`);
      } else own.set(name, part.value);
      return { ...part, size: part.size + name.length };
    });
    for (const source of merged.flat()) {
      for (const [name, value] of Object.entries(source as object)) {
        if (!own.has(name)) own.set(name, value as Json);
      }
    }
    return measure(Object.fromEntries(own), parts);
  }

  private scalar(node: Scalar.Parsed): Measured {
    const { value, source, range } = node;
    const sized = (json: Json): Measured => ({ value: json, size: source.length + 2, depth: 0 });
    // Read as YAML, `NaN` or `5 // five` would pass for text.
    if (this.isJson && typeof value === 'string' && node.type === 'PLAIN') {
      return this.refuse(
        node,
        'invalid_syntax',
        `${source.slice(0, 40)} is no JSON value. Text needs quotes.`,
      );
    }
    if (typeof value === 'string') return sized(storableText(value));
    if (typeof value !== 'number' && typeof value !== 'bigint') return sized(value as Json);
    if (typeof value === 'number' ? !Number.isFinite(value) : source.length > MAX_DIGITS) {
      return this.refuse(
        node,
        'invalid_number',
        `${source.slice(0, 20)} is no number that Playbus can hold.`,
      );
    }
    if (/^(\+|0\d)/.test(source)) {
      this.flaws.push({
        severity: 'warning',
        code: 'read_as_number',
        message: `${source} is read as the number ${value}.`,
        hint: 'If it is a code or a phone number, put it in quotes.',
        offset: range[0],
      });
    }
    // Adding 0 turns -0, which JSON would not keep, into 0.
    return sized(
      typeof value === 'bigint' && !Number.isSafeInteger(Number(value)) ? value : Number(value) + 0,
    );
  }

  private tooDeep(node: ParsedNode): Measured {
    const message = `This nests more than ${this.limits.nesting} levels deep (PLAYBUS_MAX_NESTING).`;
    return this.refuse(node, 'nested_too_deep', message);
  }

  private refuse({ range }: ParsedNode, code: string, message: string): Measured {
    if (this.flaws.at(-1)?.message !== message) {
      this.flaws.push({ severity: 'error', code, message, offset: range[0] });
    }
    return NOTHING;
  }
}

function measure(value: Json, parts: Measured[]): Measured {
  return {
    value,
    size: parts.reduce((total, { size }) => total + size, 2),
    depth: 1 + parts.reduce((deepest, { depth }) => Math.max(deepest, depth), 0),
  };
}
