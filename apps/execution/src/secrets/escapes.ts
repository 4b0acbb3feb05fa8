import { type SecretEscape, stringifyJson } from '@playbus/contracts';

const ESCAPES: Record<SecretEscape, (text: string) => string> = {
  json: (text) => stringifyJson(text).slice(1, -1),
  // With the apostrophe, which the URL parser would encode, this is exactly what is sent.
  url: (text) => encodeURIComponent(text).replaceAll("'", '%27'),
  html: (text) => text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`),
};

export function escaped(value: string, escapes: SecretEscape[]): string {
  return escapes.reduce((text, escape) => ESCAPES[escape](text), value);
}
