import type { RecordedFormat } from './results/check.js';

export type Format = 'schedule' | RecordedFormat;

const byExtension = new Map<string, RecordedFormat>([
  ['edn', 'jepsen-edn'],
  ['json', 'jepsen-json'],
  ['jsonl', 'jepsen-json'],
  ['plume', 'plume'],
]);

/**
 * The format that a file's name implies, with or without `.gz`. Schedules and Plume text share `.txt`, so any other
 * name is settled by `content`, of which the first few bytes are enough: no schedule begins as Plume text does.
 */
export function formatOf(name: string, content: Uint8Array): Format {
  const extension = name.toLowerCase().replace(/\.gz$/, '').split('.').at(-1) ?? '';
  const beginning = new TextDecoder().decode(content.subarray(0, 256));
  const isPlume = /^\s*[rw]\s*\((\s*-?\d+\s*,){3}/i.test(beginning);
  return byExtension.get(extension) ?? (isPlume ? 'plume' : 'schedule');
}

export const isGzip = (content: Uint8Array) => content[0] === 0x1f && content[1] === 0x8b;
