import { type Json, stringifyJson, textOf } from '@playbus/contracts';
import { EvaluationFailure, missing, nameOf } from '../evaluation/failure';
import { type Expression, partsOf } from '../syntax/tree';
import { urlPositions, wordsOf } from './url-positions';

/** Where rendered text goes. `header` is any single line, such as an email's subject. */
export type Destination = 'text' | 'json' | 'url' | 'form' | 'header' | 'html' | 'slack' | 'prompt';

type Escape = (value: Json) => string;

const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#39;',
};

const HOST = /^(?:[\p{L}\p{N}._-]+|\[[\da-f:.]+\])(?::\d+)?$/iu;
const BREAKS_LINE = /(?!\t)[\p{Cc}\u2028\u2029]/u;

/** An id, a number, a date or an address: too little to hold an instruction. */
const ONE_WORD = /^[\p{L}\p{N}._@:+-]{1,40}$/u;

/** Marks someone's text in a prompt, so that it can neither pass for the author's nor end the mark. */
export function asData(text: string): string {
  return ONE_WORD.test(text) ? text : `<data>${text.replace(/<(?=[\s/]*data)/gi, '&lt;')}</data>`;
}

export function unsafe(part: Expression, reason: string): EvaluationFailure {
  return new EvaluationFailure('unsafe_value', `${nameOf(part)} ${reason}.`);
}

/** Null would print as a blank or as "null", and neither is what the author meant. */
function asText(part: Expression, escape: (text: string) => string = String): Escape {
  return (value) => {
    if (value === null) throw missing(part, 'null');
    return escape(textOf(value));
  };
}

function checked(part: Expression, isSafe: (text: string) => boolean, reason: string): Escape {
  return asText(part, (text) => {
    if (!isSafe(text)) throw unsafe(part, reason);
    return text;
  });
}

function oneLine(part: Expression): Escape {
  const reason = 'holds a line break or a control character, which cannot go here';
  return checked(part, (text) => !BREAKS_LINE.test(text), reason);
}

function percentEncoded(part: Expression): Escape {
  return asText(part, (text) => encodeURIComponent(text.toWellFormed()));
}

function withEntities(part: Expression, special: RegExp): Escape {
  return asText(part, (text) => text.replace(special, (sign) => ENTITIES[sign] ?? sign));
}

function jsonEscapers(parts: Expression[]): Escape[] {
  let inString = false;
  return parts.map((part) => {
    for (const [mark] of wordsOf(part).matchAll(/\\[^]|"/g)) if (mark === '"') inString = !inString;
    if (inString) return asText(part, (text) => stringifyJson(text).slice(1, -1));
    const inner = part.kind === 'placeholder' ? part.inner : part;
    const isJsonAlready = parts.length === 1 || (inner.kind === 'pipe' && inner.name === 'json');
    return isJsonAlready ? textOf : (value: Json): string => stringifyJson(value);
  });
}

function urlEscapers(parts: Expression[]): Escape[] {
  const positions = urlPositions(parts);
  return parts.map((part, index) => {
    if (positions[index] === 'start') return oneLine(part);
    if (positions[index] !== 'host') return percentEncoded(part);
    const reason = "stands in a URL's host, where only a name or a port can go";
    return checked(part, (text) => HOST.test(text), reason);
  });
}

/** For each part of a template, how a value is written in its place. */
export function escapers(template: Expression, destination: Destination): Escape[] {
  const parts = partsOf(template);
  switch (destination) {
    case 'text':
      return parts.map((part) => asText(part));
    case 'json':
      return jsonEscapers(parts);
    case 'url':
      return urlEscapers(parts);
    case 'form':
      return parts.length === 1 ? parts.map((part) => asText(part)) : parts.map(percentEncoded);
    case 'header':
      return parts.map(oneLine);
    case 'html':
      return parts.map((part) => withEntities(part, /[&<>"']/g));
    case 'prompt':
      return parts.map((part) => asText(part, parts.length === 1 ? String : asData));
    case 'slack':
      return parts.map((part) => withEntities(part, /[&<>]/g));
  }
}

/** Whether the author wrote a JSON object or list, for a body that names no content type. */
export function looksLikeJson(template: Expression): boolean {
  const outline = partsOf(template).map((part) => (part.kind === 'literal' ? wordsOf(part) : '0'));
  const text = outline.join('').trim();
  if (/^\{\s*["}0]/.test(text)) return text.endsWith('}');
  return /^\[\s*(?:["[\]{]|(?:-?[\d.]+|true|false|null)\s*[,\]])/.test(text) && text.endsWith(']');
}
