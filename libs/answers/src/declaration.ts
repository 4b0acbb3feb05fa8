import type { Json, JsonObject } from '@playbus/contracts';

export type FieldType =
  | 'any'
  | 'boolean'
  | 'choice'
  | 'code'
  | 'custom'
  | 'date'
  | 'datetime'
  | 'email'
  | 'entity'
  | 'number'
  | 'text';

/** A variable, one of Synap's `params`, or a field of a document. */
export interface Declaration {
  type?: FieldType | 'document';
  label?: string;
  description?: string;
  options?: (string | number)[];
  pattern?: string;
  secure?: boolean;
  required?: boolean;
  fields?: Record<string, Field>;
}

export interface Field extends Omit<Declaration, 'type' | 'fields'> {
  type?: FieldType;
}

/** When and where an answer is given. */
export interface Moment {
  /** Milliseconds since 1970. */
  now: number;
  /** An IANA zone. */
  timezone: string;
  /** The text of the question that is answered. */
  question?: string;
}

/** `partial`: the fields of a document that are known so far. Hand it back with the next answer. */
export type Reading = { value: Json } | { problem: string; partial?: JsonObject };

/** Only `detail` may tell anything of the answer: it is left out for a secure variable. */
export interface Misfit {
  problem: string;
  detail?: string;
}

export type Outcome<Value extends Json = Json> = { value: Value } | Misfit;

/** The start of a sentence that lists what an answer could mean. */
export function couldBe(meanings: (string | number)[]): string {
  const shown = meanings.slice(0, 5).map((meaning) => String(meaning).slice(0, 100));
  return `It could be ${shown.join(' or ')}.`;
}
