import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';

export class UsageError extends Error {}

export interface Source {
  name: string;
  read(): Promise<Uint8Array>;
}

const largestInflated = 2 ** 30;

export function manifest(): { version: string; homepage?: string } {
  return JSON.parse(readFileSync(new URL('../../../package.json', import.meta.url), 'utf8'));
}

function fileSource(path: string): Source {
  if (path === '-') return { name: 'standard input', read: () => buffer(process.stdin) };
  return {
    name: path,
    async read() {
      const bytes = await readFile(path);
      return path.endsWith('.gz') ? gunzipSync(bytes, { maxOutputLength: largestInflated }) : bytes;
    },
  };
}

export function sourcesOf(files: string[], text: string | undefined): Source[] {
  if (text === undefined && files.length === 0) throw new UsageError('Give a file, - for standard input, or -e TEXT.');
  if (text !== undefined && files.length > 0) throw new UsageError('Give either a file or -e TEXT, not both.');
  return text === undefined ? files.map(fileSource) : [{ name: 'text', read: async () => Buffer.from(text) }];
}
