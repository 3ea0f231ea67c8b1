import type { parseArgs } from 'node:util';
import { encodingFault, refusal } from '../call.js';
import { formatOf } from '../formats.js';
import type { Accepted, Lab, Result } from '../index.js';
import { type Pieces, stretchOf } from '../pieces.js';
import { type OpenInput, ReadError, type Source, sourcesOf, UsageError } from './input.js';
import { print, printWhole } from './output.js';
import { jsonText, type Lines, oneLine, printDiagnostic, printError, textOf } from './terminal.js';

export const ExitStatus = { done: 0, violated: 1, badInput: 2, undecided: 3, unverified: 4 } as const;
export type ExitStatus = (typeof ExitStatus)[keyof typeof ExitStatus];

export const options = {
  expression: { type: 'string', short: 'e' },
  json: { type: 'boolean' },
  protocol: { type: 'string' },
  only: { type: 'string', multiple: true },
  require: { type: 'string', multiple: true },
  format: { type: 'string' },
  to: { type: 'string' },
  base: { type: 'string' },
  port: { type: 'string' },
  'no-open': { type: 'boolean' },
  sessions: { type: 'boolean' },
  'no-sessions': { type: 'boolean' },
  initial: { type: 'string' },
  width: { type: 'boolean' },
  core: { type: 'string' },
  force: { type: 'boolean' },
  property: { type: 'string' },
  levels: { type: 'boolean' },
  budget: { type: 'string' },
  statistics: { type: 'boolean' },
  transactions: { type: 'string' },
  steps: { type: 'string' },
  items: { type: 'string' },
  aborts: { type: 'boolean' },
  against: { type: 'string' },
  random: { type: 'string' },
  vary: { type: 'string' },
  skew: { type: 'string' },
  reads: { type: 'string' },
  concurrency: { type: 'string' },
  seed: { type: 'string' },
  count: { type: 'string' },
  variants: { type: 'string' },
  key: { type: 'boolean' },
  figure: { type: 'string' },
  graph: { type: 'string' },
  step: { type: 'string' },
  schedule: { type: 'string' },
  'as-written': { type: 'boolean' },
  'no-caption': { type: 'boolean' },
  // These three are elle-cli's, and are known only so that they can be refused with advice.
  'consistency-models': { type: 'string', short: 'c' },
  model: { type: 'string', short: 'm' },
  anomalies: { type: 'string', short: 'a' },
  verbose: { type: 'boolean', short: 'v' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean' },
} as const;

export type Options = ReturnType<typeof parseArgs<{ options: typeof options }>>['values'];

/** The core checks their ranges. */
export function numbers<Name extends keyof Options>(given: Options, names: Name[]): Partial<Record<Name, number>> {
  const result: Partial<Record<Name, number>> = {};
  for (const name of names.filter((each) => given[each] !== undefined)) {
    const text = String(given[name]).trim();
    if (text === '' || !Number.isFinite(Number(text))) throw new UsageError(`--${name} needs a number, not “${text}”.`);
    result[name] = Number(text);
  }
  return result;
}

export interface Command {
  name: string;
  summary: string;
  options: string[];
  run(lab: Lab, files: string[], options: Options): Promise<ExitStatus>;
}

/** What a command does with one input. */
interface Job<T, Input> {
  call(input: Input): Result<T> | Promise<Result<T>>;
  text?(report: Accepted<T>): Lines;
  /** In place of `text`: a file's content, which is written as it is. */
  content?(report: Accepted<T>): string | Uint8Array;
  status?(report: Accepted<T>): ExitStatus;
}

export async function perform<T>(source: Source, json: boolean | undefined, job: Job<T, Pieces>): Promise<ExitStatus> {
  let input: OpenInput | undefined;
  try {
    input = await source.open();
    return show(source, input, await job.call(input), json, job);
  } catch (error) {
    if (input && !(error instanceof ReadError)) throw error;
    const { message } = error as Error;
    printError(oneLine(`${source.name}: error: ${message}`));
    if (json) print(jsonText(refusal(message)));
    return ExitStatus.badInput;
  } finally {
    input?.close?.();
  }
}

/** The format that `--format` names, or else the one that the input shows. */
export const formatIn = ({ name }: Source, input: Pieces, given?: string) =>
  given ?? formatOf(name, stretchOf(input, 0, 256));

export const onlyForHistories = (option: keyof Options) =>
  refusal(`--${option} applies to a recorded history, and this is a schedule.`);

function show<T>(source: Source, input: Pieces, result: Result<T>, json: boolean | undefined, job: Job<T, Pieces>) {
  if (json) {
    print(jsonText(result));
  } else {
    for (const diagnostic of result.diagnostics) printDiagnostic(source.name, input, diagnostic);
    if (result.ok) printWhole(job.content?.(result) ?? `${textOf(job.text?.(result))}\n`);
  }
  return result.ok ? (job.status?.(result) ?? ExitStatus.done) : ExitStatus.badInput;
}

/** For the commands that take one schedule. */
export function performOnOne<T>(
  files: string[],
  { expression, json }: Options,
  job: Job<T, Uint8Array>,
): Promise<ExitStatus> {
  const [source, another] = sourcesOf(files, expression);
  if (!source || another) throw new UsageError('Only check takes several files.');
  return perform(source, json, {
    ...job,
    async call(pieces) {
      const input = stretchOf(pieces);
      const result = await job.call(input);
      const format = result.ok || encodingFault(input) ? 'schedule' : formatOf(source.name, input);
      if (format === 'schedule') return result;
      return refusal(
        `This looks like a recorded history (${format}), not a schedule. Only “serialab check” takes a history.`,
      );
    },
  });
}
