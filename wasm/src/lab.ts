import { callsOf, refusal } from './call.js';
import type { WasmModule } from './core.mjs';
import { formatOf } from './formats.js';
import type * as api from './generated.js';
import { plainLink } from './link.js';
import { type Outline, outlineBy } from './outline.js';
import { type Pieces, piecesOf, stretchOf } from './pieces.js';
import type { Accepted, Refusal, Result, WithEarlyVerdicts } from './result.js';

/** Text, or its UTF-8 bytes. */
export type Input = string | Uint8Array;

export interface HistoryOptions extends api.CheckOptions, WithEarlyVerdicts {
  /** For a recorded history: what every register starts with, as the file would spell it, such as `0` or `':a'`. */
  initial?: string | number;
}

export interface GenerateOptions extends api.ExerciseOptions {
  /** The playground's address, to put before each link's fragment. */
  base?: string;
}

export interface VerifyOptions extends api.TestOptions {
  /** A text that defines the protocol, or names it. Its steps play no part. */
  text?: Input;
}

export interface RatesOptions extends api.ChartOptions {
  /** A text that defines a protocol, to chart beside the others. */
  text?: Input;
}

export interface Exercise extends api.SolvedSchedule {
  link: string;
}

export interface GenerateReport extends api.SolvedSchedules {
  exercises: Exercise[];
}

/** Only the run of a SQL script has `statements`, and the rest of `ScriptResults`. */
export type RunResult = api.ScriptReport | (api.RunReport & { [Field in keyof api.ScriptResults]?: undefined });

/** Every call is synchronous and returns plain data, with nothing to free. */
export interface Lab {
  /** The verdicts on a schedule or a recorded history, each with its reason. `only` lists the properties to compute. */
  check(text: Input | Pieces, options?: HistoryOptions): Result<api.CheckReport>;
  /** Runs a schedule or a SQL script under a protocol, which overrides a `protocol` line in the text. */
  run(text: Input, options?: api.ScriptRunOptions): Result<RunResult>;
  /** Runs a schedule under every protocol, or a SQL script at every level, with retries if the chosen one has them. */
  compare(text: Input, options?: api.RunOptions): Result<api.CompareReport>;
  /** Writes a schedule as SQL for a `postgres` or `mysql` protocol. */
  sql(text: Input, options?: api.RunOptions): Result<api.SqlReport>;
  /** Counts every interleaving of the text's transactions by how it ends. */
  explore(text: Input, options?: api.ExploreOptions): Result<api.ExploreReport>;
  /** Tests a protocol, built in or defined in `text`, on every small program and then on larger ones at random. */
  verify(options: VerifyOptions): Result<api.VerifyReport>;
  /** Commits, aborts and waits on a random workload, as contention grows. */
  rates(options?: RatesOptions): Result<api.RatesReport>;
  /** Exercises for a request such as `not csr, is it vsr?`. `serialab/sheets` writes them as a file. */
  generate(request: Input, options?: GenerateOptions): Result<GenerateReport>;
  /** Marks the order or the cycle with which a student backs a verdict on a schedule as it is written. */
  mark(text: Input, options: api.MarkOptions): Result<api.Marking>;
  /** Tokens and settings, for an editor. */
  outline(text: Input): Result<Outline>;
  /** The text with its line for `protocol`, `order`, `on error` or a convention set to `value`, or removed if that is empty. */
  withSetting(text: Input, options: api.SettingOptions): Result<api.EditedText>;
  /** The text with one option of its protocol changed. */
  withChoice(text: Input, options: api.ChoiceOptions): Result<api.EditedText>;
  /** The text with its `order` line set to a partial order, without the pairs that follow from others. */
  withOrder(text: Input, options: api.OrderOptions): Result<api.EditedText>;
  /** A text in plain form, such as a witness, with the comments of the text that it came from. */
  withComments(text: Input, options: api.CommentOptions): Result<api.EditedText>;
  /** The text with one step or SQL statement moved past others, and where that is then. */
  moveStep(text: Input, options: api.Move): Result<api.MovedStep>;
  /** Every statement of a schedule in plain form, for a table. */
  listing(text: Input, options?: api.WithSchedule): Result<api.Listing>;
  catalog(): Accepted<api.Catalog>;
}

/** A recorded history that is read as a schedule gets an error that makes no sense. */
function mentionHistory(refused: Refusal, text: Input | Pieces) {
  const [error] = refused.diagnostics;
  // An error with no place is about the arguments, or the size.
  if (!error?.to) return;
  const pieces = piecesOf(text);
  const format = pieces ? formatOf('', stretchOf(pieces, 0, 256)) : 'schedule';
  if (format === 'schedule') return;
  refused.format = format;
  error.message = `This looks like a recorded history, not a schedule. To read it, give “check” the format ${format}.`;
}

/** @internal */
export function labOf(core: WasmModule): Lab {
  const call = callsOf(core);
  const onSchedule = (name: string) => (text: Input | Pieces, options?: object) => {
    const result = call(name)(text, options);
    if (!result.ok) mentionHistory(result, text);
    return result;
  };
  const onProtocol = (name: string) => (options?: { text?: Input }) =>
    options?.text === undefined ? call(name)('', options) : call(name)(options.text, { ...options, text: undefined });
  return {
    check(text, options) {
      const { format, initial } = options ?? {};
      if ((format ?? 'schedule') !== 'schedule')
        return call('checkRecorded')(
          text,
          typeof initial === 'number' ? { ...options, initial: `${initial}` } : options,
        );
      if (initial === undefined || initial === null) return onSchedule('check')(text, options);
      return refusal(
        'The option “initial” is for a recorded history, with its format. A schedule has a line such as “init x = 0”.',
      );
    },
    run: onSchedule('run'),
    compare: onSchedule('compare'),
    sql: onSchedule('sql'),
    explore: onSchedule('explore'),
    verify: onProtocol('verify'),
    rates: onProtocol('rates'),
    generate(request, options) {
      const result: Result<GenerateReport> = call('generate')(
        request,
        options?.base === undefined ? options : { ...options, base: undefined },
      );
      for (const exercise of result.ok ? result.exercises : [])
        exercise.link = plainLink(options?.base ?? '', exercise.text);
      return result;
    },
    mark: onSchedule('mark'),
    outline: outlineBy(call('outline')),
    withSetting: call('withSetting'),
    withChoice: call('withChoice'),
    withOrder: call('withOrder'),
    withComments: call('withComments'),
    moveStep: onSchedule('moveStep'),
    listing: onSchedule('listing'),
    catalog: call('catalog'),
  };
}
