import { Readable } from 'node:stream';
import fc from 'fast-check';
import { splitLines } from './split-lines';

it('finds the same lines wherever the chunks end, and holds none over the limit', async () => {
  const line = fc.string({ unit: fc.constantFrom('a', 'é', '𝄞', '\r'), maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(fc.array(line), fc.integer({ min: 1, max: 9 }), async (lines, size) => {
      const file = Buffer.from([...lines, 'last'].join('\n'));
      const chunks = Array.from({ length: Math.ceil(file.length / size) }, (_, index) =>
        file.subarray(index * size, (index + 1) * size),
      );
      const found = [];
      for await (const some of splitLines(Readable.from(chunks), 12)) found.push(...some);
      expect(found.map(({ number, bytes }) => [number, bytes?.toString()])).toEqual(
        [...lines, 'last'].map((text, index) => [
          index + 1,
          Buffer.byteLength(text) > 12 ? undefined : text,
        ]),
      );
    }),
    { seed: 8 },
  );
});
