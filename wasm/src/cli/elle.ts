// What Jepsen's checkers, Elle and Knossos, call the levels.
import type { PropertyId } from '../index.js';

/** In lower case. Their other names for these levels are ours. */
export const levelsOfElle = new Map<string, PropertyId>([
  ['pl-1', 'read-uncommitted'],
  ['pl-2', 'read-committed'],
  ['causal-cerone', 'causal'],
  ['pl-si', 'snapshot-isolation'],
  ['strong-session-pl-si', 'strong-session-snapshot-isolation'],
  ['pl-2.99', 'repeatable-read'],
  ['pl-3', 'serializable'],
  ['1sr', 'serializable'],
  ['strong-session-pl-3', 'strong-session-serializable'],
  ['sequential', 'strong-session-serializable'],
  ['pl-ss', 'strict-serializable'],
  ['strong-serializable', 'strict-serializable'],
  ['strict-1sr', 'strict-serializable'],
  ['linearizable', 'strict-serializable'],
]);

/** Each with the nearest level that implies it. None is taken for another, since that would change the question. */
const strongerLevels = new Map<string, PropertyId>([
  ...['cursor-stability', 'pl-cs'].map((name) => [name, 'repeatable-read'] as const),
  ...['update-serializable', 'pl-3u'].map((name) => [name, 'serializable'] as const),
  ...[
    'strong-snapshot-isolation',
    'strong-read-committed',
    'strong-read-uncommitted',
    'strong-pl-1',
    'strong-pl-2',
    'session-serializable',
  ].map((name) => [name, 'strict-serializable'] as const),
  ...[
    ...['consistent-view', 'pl-2+', 'forward-consistent-view', 'pl-fcv', 'monotonic-view', 'pl-2l'],
    ...['monotonic-snapshot-read', 'pl-msr', 'parallel-snapshot-isolation', 'update-atomic', 'rola'],
  ].map((name) => [name, 'snapshot-isolation'] as const),
]);

/** What to do about a model of Elle's that is none of our levels. */
export function adviceOn(name: string): string | undefined {
  const plain = /^strong-session-(read-(un)?committed|pl-[12])$/.exec(name)?.[1];
  if (plain) return `For Elle’s ${name}, ask for ${levelsOfElle.get(plain) ?? plain} and add --sessions.`;
  if (name === 'conflict-serializable') return 'For conflict-serializable, ask for csr, or in a history serializable.';
  if (name === 'view-serializable') return 'For view-serializable, ask for vsr, or in a history serializable.';
  if (['read-your-writes', 'monotonic-reads', 'monotonic-writes', 'writes-follow-reads', 'pram'].includes(name))
    return `Serialab does not check Elle’s model ${name}. It is implied by causal with --sessions.`;
  const stronger = strongerLevels.get(name);
  return stronger && `Serialab does not check Elle’s model ${name}. It is implied by ${stronger}.`;
}

export const elleOptions = ['consistency-models', 'model', 'anomalies'] as const;

/** What to give in place of each of elle-cli's options that is there. Empty if none is. */
export function adviceOnOptions(given: Partial<Record<(typeof elleOptions)[number], string>>): string {
  const advice = {
    'consistency-models': `Give --require ${given['consistency-models']}, which takes Elle’s names.`,
    model: 'Leave it out, since the workload follows from the file.',
    anomalies: 'Give --require with a level that forbids them.',
  };
  return elleOptions
    .filter((name) => given[name] !== undefined)
    .map((name) => `--${name} is an option of elle-cli. ${advice[name]}`)
    .join(' ');
}
