import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';

const FASTIFY = 'const parse = (resource, onDone) => resource.bind(onDone);';

function tune(code: string): string {
  const script = `import { tuneBundle } from ${JSON.stringify(join(__dirname, 'tune-bundle.mjs'))};
    process.stdout.write(tuneBundle(process.argv[1]));`;
  const args = ['--input-type=module', '--eval', script, code];
  return execFileSync(process.execPath, args, { encoding: 'utf8', stdio: 'pipe' });
}

it('leaves what a program computes as it is', () => {
  const program = `${FASTIFY}
    const given = JSON.parse('{"__proto__": {"admin": true}, "b": 1}');
    const { ...rest } = given;
    const nested = { ...{ ...given, c: 2 }, b: 3, text: '{...given, 1}' };
    const scope = { runInAsyncScope: (call, self, ...all) => call(...all), bind: (call) => call };
    JSON.stringify([rest, nested, nested.admin, /^[ä😀]$/u.test('😀'), parse(scope, Math.max)(1, 2)]);`;
  const tuned = tune(program);

  expect(runInNewContext(tuned)).toBe(runInNewContext(program));
  expect(tuned.match(/\.\.\.null,/g)).toHaveLength(2);
  expect(Buffer.byteLength(tuned)).toBe(tuned.length);
});

it('says so when Fastify no longer has the line that it rewrites', () => {
  expect(() => tune('1')).toThrow("Fastify's body parser has changed");
});
