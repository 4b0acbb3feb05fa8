import { MASK } from '@playbus/contracts';
import type { Copy } from './copies';
import { DECODINGS, origins } from './decodings';

type Span = [start: number, end: number];

/** Enough for JSON in a form, quoted in a JSON error. */
const MAX_LAYERS = 3;

// Decoding the text finds an escaped copy however its encoder chose and spelt the escapes.
function find(text: string, copies: Copy[], layers: number): Span[] {
  const fitting = copies.filter((copy) => copy.text.length <= text.length);
  const spans: Span[] = [];
  for (const { text: copy, before = 0, after = 0 } of fitting) {
    for (let at = text.indexOf(copy); at >= 0; at = text.indexOf(copy, at + copy.length)) {
      spans.push([Math.max(at - before, 0), Math.min(at + copy.length + after, text.length)]);
    }
  }
  if (layers === 0 || fitting.length === 0) return spans;
  for (const decoding of DECODINGS) {
    const decoded = text.replace(decoding.pattern, decoding.decode);
    const inner = decoded.length < text.length ? find(decoded, fitting, layers - 1) : [];
    if (inner.length === 0) continue;
    const places = origins(text, decoding);
    for (const [start, end] of inner) spans.push([places[start] ?? 0, places[end] ?? text.length]);
  }
  return spans;
}

/** Replaces each copy, also one under layers of URL, JSON or HTML escapes. The rest is untouched. */
export function mask(text: string, copies: Copy[]): string {
  let masked = '';
  let from = 0;
  for (const [start, end] of find(text, copies, MAX_LAYERS).sort(([a], [b]) => a - b)) {
    if (start >= from) masked += text.slice(from, start) + MASK;
    from = Math.max(from, end);
  }
  return masked + text.slice(from);
}
