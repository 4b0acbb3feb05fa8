import { isJsonObject, type Json, type JsonObject } from '@playbus/contracts';
import type { Declaration, Moment, Reading } from './declaration';
import { findMentions } from './documents/labels';
import { fillDocument, readTypedDocument } from './documents/read-document';
import { readField } from './read-field';

/** Reads what a person typed. A problem never tells anything of a secure variable's text. */
export function readAnswer(
  declaration: Declaration,
  text: string,
  context: Moment & { partial?: JsonObject },
): Reading {
  if (declaration.type === 'document') return readTypedDocument(declaration, text, context);
  if (text.trim() === '') return { problem: 'The answer is empty.' };
  return readValue(declaration, text, context);
}

/** Reads a starting value or a default, which may already have its type. */
export function readValue(declaration: Declaration, given: Json, moment: Moment): Reading {
  const { type } = declaration;
  if (type !== 'document') return readField({ ...declaration, type }, given, moment);
  return typeof given === 'string' || isJsonObject(given)
    ? fillDocument(declaration, findMentions(declaration.fields ?? {}, given), moment)
    : { problem: "Give an object with the document's fields." };
}
