// Rewrites that leave the services' meaning as it is. The first two avoid new hidden classes, which
// Node 20 would make for every run: they fill the old heap, and slow all code that meets them.
import { parse } from 'acorn';
import { simple } from 'acorn-walk';

/**
 * `{ ...a, b }` clones `a` and then reshapes the clone: 3.4 µs. `{ ...null, ...a, b }` means the
 * same, and fills an empty object: 0.12 µs.
 * @param {string} code
 * @returns {string}
 */
function withoutLeadingSpreads(code) {
  /** @type {number[]} */
  const starts = [];
  simple(parse(code, { ecmaVersion: 'latest' }), {
    ObjectExpression({ properties: [first, second] }) {
      if (second && first?.type === 'SpreadElement') starts.push(first.start);
    },
  });
  const cuts = [0, ...starts.sort((left, right) => left - right)];
  return cuts.map((cut, index) => code.slice(cut, cuts[index + 1])).join('...null,');
}

/**
 * Fastify calls `AsyncResource.bind` for every request's body: 12 µs, against 0.1 for the same call
 * spelt out.
 * @param {string} code
 * @returns {string}
 */
function withoutBind(code) {
  const bound = /(resource\d*)\.bind\(\s*onDone\s*\)/;
  if (!bound.test(code)) throw new Error("Fastify's body parser has changed: see withoutBind.");
  return code.replace(bound, '(...given)=>$1.runInAsyncScope(onDone,null,...given)');
}

/**
 * One other character makes V8 keep the whole text at two bytes each: 10 MB more. esbuild leaves
 * them only in regular expressions.
 * @param {string} code
 * @returns {string}
 */
function inAscii(code) {
  return code.replace(
    /[\u0080-\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/**
 * @param {string} code The services' bundle.
 * @returns {string}
 */
export function tuneBundle(code) {
  return inAscii(withoutBind(withoutLeadingSpreads(code)));
}
