import { formatPath, type Problem } from '@playbus/contracts';
import { isMap, isScalar, isSeq, type ParsedNode } from 'yaml';

interface Place {
  key?: ParsedNode;
  value: ParsedNode | null;
}

const LAST_SEGMENT = /(?:\.?[^.[\]]+|\[\d+\]|\["(?:[^"\\]|\\.)*"\])$/;
const ABOUT_THE_KEY = /^(unknown_field|invalid_name)$/;

/** Finds where in a document's text a problem is, by its path. */
export class Positions {
  private places?: Map<string, Place>;

  constructor(
    private readonly text: string,
    private readonly root: ParsedNode,
  ) {}

  offsetOf({ path = '', code, message }: Problem): number {
    this.places ??= new Map(index({ value: this.root }, []));
    let nearest = path;
    while (!this.places.has(nearest)) {
      const parent = nearest.replace(LAST_SEGMENT, '');
      nearest = parent === nearest ? '' : parent;
    }
    const { key, value } = this.places.get(nearest) as Place;
    if (!isScalar(value) || value.value === null || ABOUT_THE_KEY.test(code)) {
      return (key ?? value ?? this.root).range[0];
    }
    // A message quotes the name that it is about, which may stand anywhere in a long text.
    const [start, end] = value.range;
    const named = /"([^"]+)"/.exec(message)?.[1];
    const found = named ? indexOfWord(this.text.slice(start, end), named) : -1;
    if (found >= 0) return start + found;
    return code === 'unsupported' && key ? key.range[0] : start;
  }
}

function* index(place: Place, at: PropertyKey[]): Generator<[string, Place]> {
  yield [formatPath(at), place];
  const { value: node } = place;
  if (isMap(node)) {
    for (const { key, value } of node.items) {
      if (isScalar(key)) yield* index({ key, value }, [...at, String(key.value)]);
    }
  } else if (isSeq(node)) {
    for (const [position, value] of node.items.entries()) {
      yield* index({ value: value as ParsedNode }, [...at, position]);
    }
  }
}

function indexOfWord(text: string, word: string): number {
  const escaped = word.slice(0, 200).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return text.search(new RegExp(`(?<!\\w)${escaped}(?!\\w)`));
}
