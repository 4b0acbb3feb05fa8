import { isJsonObject, type Json } from '@playbus/contracts';

/** The care that a call takes because it carries secrets. */
export interface Discretion {
  /** Called before each request, also a redirected one. Throws `CallFailed` to stop it. */
  admit(url: URL): void;
  /** The text without any copy of a secret. */
  mask(text: string): string;
}

/** Keys and numbers can be copies too. */
export function maskJson(value: Json, discretion: Discretion): Json {
  if (Array.isArray(value)) return value.map((item) => maskJson(item, discretion));
  if (isJsonObject(value)) {
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [
        discretion.mask(key),
        maskJson(item, discretion),
      ]),
    );
  }
  const text = String(value);
  const masked = discretion.mask(text);
  return masked === text ? value : masked;
}
