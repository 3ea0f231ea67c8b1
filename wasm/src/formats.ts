import type { RecordedFormat } from './generated.js';

export type Format = 'schedule' | RecordedFormat;

/** The limit on the size of any input. */
export const mostBytes = 1e9;

const byExtension = new Map<string, RecordedFormat>([
  ['edn', 'jepsen-edn'],
  ['json', 'jepsen-json'],
  ['jsonl', 'jepsen-json'],
  ['plume', 'plume'],
]);

/** No schedule has these. Any line will do, so that a history with a damaged start is still refused as one. */
const signs: [RegExp, RecordedFormat][] = [
  // First, since a log goes on to print the test as a map.
  [/^\d{4}-\d\d-\d\d .*\s(INFO|WARN)\s+\[jepsen /, 'jepsen-log'],
  [/^[ \t]*[rw]\s*\((\s*-?\d+\s*,){3}/im, 'plume'],
  [/^[ \t[(]*(#[\w.]+ ?)?\{\s*:\w+ /m, 'jepsen-edn'],
  [/^(INFO|WARN) .*\bjepsen\.[\w.-]+/m, 'jepsen-log'],
  [/^(.* - )?[ \t]*(\d+|:[\w-]+)[ \t]+:(invoke|ok|fail|info)[ \t]+:/m, 'jepsen-log'],
  [/^\s*(\[\s*){2}(\]\s*,\s*\[\s*)*\{\s*"/, 'dbcop-json'],
  // A map of Jepsen's may have any key, so the names `data` and `params` alone say nothing.
  [/^\s*\{.*"data"\s*:\s*\[\s*\[[\s[\],]*\{\s*"(events|committed)"/s, 'dbcop-json'],
  [/^\s*\{.*"params"\s*:\s*\{[^{}]*"n_(node|variable|transaction|event)"/s, 'dbcop-json'],
  [/^[ \t[]*\{\s*"\w+"\s*:/m, 'jepsen-json'],
];

/**
 * The format that a file's name implies, with or without `.gz`. Any other name, such as `.txt`, is settled by
 * `content`, as is whose JSON it is, of which the first 256 bytes are enough.
 */
export function formatOf(name: string, content: Uint8Array): Format {
  const extension = name.toLowerCase().replace(/\.gz$/, '').split('.').at(-1) ?? '';
  const beginning = new TextDecoder().decode(content.subarray(0, 256));
  const named = byExtension.get(extension);
  const shown = signs.find(([sign]) => sign.test(beginning))?.[1];
  return named === 'jepsen-json' && shown === 'dbcop-json' ? shown : (named ?? shown ?? 'schedule');
}

export const isGzip = (content: Uint8Array) => content[0] === 0x1f && content[1] === 0x8b;

/** Whether a file has nothing but white space, as far as its first 256 bytes can show. */
export const isBlank = (beginning: Uint8Array) => beginning.length < 256 && !new TextDecoder().decode(beginning).trim();
