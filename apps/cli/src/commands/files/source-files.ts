import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { SourceFile } from '@playbus/contracts';

const DEFINITION_FILE = /\.(ya?ml|json)$/i;
const PROJECT_FILE = /^(node_modules|package(-lock)?\.json|tsconfig(\..+)?\.json)$/;
const SCENARIO_FILE = /\.test\.(ya?ml|json)$/i;
const STANDARD_INPUT = 0;

export function isScenarioFile(path: string): boolean {
  return SCENARIO_FILE.test(path);
}

/** Reads each file once. A folder stands for the definition files in it, and `-` for standard input. */
export function readSourceFiles(paths: string[], { scenarios = false } = {}): SourceFile[] {
  const found = paths.flatMap((path) => {
    if (path === '-') return [path];
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) throw new Error(`There is no file or folder "${path}".`);
    const files = stats.isDirectory() ? definitionFilesIn(path, scenarios) : [path];
    if (files.length === 0) throw new Error(`"${path}" holds no .yaml, .yml or .json file.`);
    return files;
  });
  return [...new Map(found.map((path) => [resolve(path), path])).values()].map((path) =>
    path === '-'
      ? { source: decode(readFileSync(STANDARD_INPUT), 'Standard input') }
      : { name: path, source: decode(readFileSync(path), path) },
  );
}

/** At any depth, but not scenarios, what is hidden, a Node project's own files, or a linked folder. */
export function definitionFilesIn(folder: string, scenarios = false): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith('.') && !PROJECT_FILE.test(name))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return definitionFilesIn(path, scenarios);
      return DEFINITION_FILE.test(path) && (scenarios || !isScenarioFile(path)) ? [path] : [];
    })
    .sort();
}

/** YAML may be UTF-16, which is what Windows PowerShell's `>` writes. */
function decode(bytes: Buffer, name: string): string {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)] ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new Error(`${name} is not UTF-8 text. Save it as UTF-8.`, { cause });
  }
}
