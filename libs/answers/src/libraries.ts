/* eslint-disable @typescript-eslint/no-require-imports --
   Readers are synchronous, and most commands never need these, so each loads on first use. */

export function chrono(): typeof import('chrono-node/en') {
  return require('chrono-node/en');
}

export function numbers(): typeof import('@internationalized/number') {
  return require('@internationalized/number');
}

export function re2(): typeof import('re2js') {
  return require('re2js');
}
