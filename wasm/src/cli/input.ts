import { createRequire } from 'node:module';
import { isGzip } from '../formats.js';

/** Importing a built-in module loads everything that it offers, which for fs is a twentieth of a check's time. */
export const builtin = createRequire(import.meta.url);
export const { readFileSync, writeFileSync } = builtin('node:fs') as typeof import('node:fs');

export class UsageError extends Error {}

export interface Source {
  name: string;
  read(): Promise<Uint8Array>;
}

const largestInflated = 2 ** 30;

export function manifest(): { version: string; homepage?: string } {
  return JSON.parse(readFileSync(new URL('../../../package.json', import.meta.url), 'utf8'));
}

/** zlib and streams are loaded only when needed, since a check can take less time than they do. */
async function unpacked(bytes: Uint8Array): Promise<Uint8Array> {
  if (!isGzip(bytes)) return bytes;
  const { gunzipSync } = await import('node:zlib');
  try {
    return gunzipSync(bytes, { maxOutputLength: largestInflated, chunkSize: 2 ** 20 });
  } catch (error) {
    throw new Error(
      error instanceof RangeError ? 'It unpacks to more than 1 GB.' : 'The compressed file is damaged or cut short.',
    );
  }
}

function fileSource(path: string): Source {
  if (path !== '-') return { name: path, read: async () => unpacked(readFileSync(path)) };
  return {
    name: 'standard input',
    read: async () => unpacked(await (await import('node:stream/consumers')).buffer(process.stdin)),
  };
}

export function sourcesOf(files: string[], text: string | undefined): Source[] {
  if (text === undefined && files.length === 0) throw new UsageError('Give a file, - for standard input, or -e TEXT.');
  if (text !== undefined && files.length > 0) throw new UsageError('Give either a file or -e TEXT, not both.');
  return text === undefined ? files.map(fileSource) : [{ name: 'text', read: async () => Buffer.from(text) }];
}
