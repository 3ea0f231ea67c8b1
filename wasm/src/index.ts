import createCore from './core.mjs';
import type { Catalog } from './results/catalog.js';
import type { CheckReport, PropertyId } from './results/check.js';
import type { Accepted, Result } from './results/common.js';
import type { CompareReport, RunReport, SqlReport } from './results/run.js';
import type { Outline } from './results/text.js';

export * from './link.js';
export type * from './results/catalog.js';
export type * from './results/check.js';
export type * from './results/common.js';
export type * from './results/run.js';
export type * from './results/text.js';

/** Text, or its UTF-8 bytes. */
export type Input = string | Uint8Array;

/** Every call is synchronous and returns plain data, with nothing to free. */
export interface Lab {
  /** The verdicts on a schedule, each with its reason. `only` lists the properties to compute. */
  check(text: Input, options?: { format?: string; only?: readonly PropertyId[] }): Result<CheckReport>;
  /** Runs a schedule under a protocol, which overrides a `protocol` line in the text. */
  run(text: Input, options?: { protocol?: string }): Result<RunReport>;
  /** Runs a schedule under every protocol. */
  compare(text: Input): Result<CompareReport>;
  /** Writes a schedule as SQL for a `postgres` or `mysql` protocol. */
  sql(text: Input, options?: { protocol?: string }): Result<SqlReport>;
  /** Tokens and settings, for an editor. */
  outline(text: Input): Result<Outline>;
  /** The text with its line for `protocol` or a convention set to `value`, or removed if that is empty. */
  withSetting(text: Input, options: { name: string; value: string }): Result<{ text: string }>;
  catalog(): Accepted<Catalog>;
}

/** Loads the WebAssembly core. `wasmUrl` is for bundlers that move `core.wasm` away from its script. */
export async function load({ wasmUrl }: { wasmUrl?: string } = {}): Promise<Lab> {
  const core = await createCore(wasmUrl ? { locateFile: () => wasmUrl } : {});
  const encoder = new TextEncoder();
  const call =
    (name: keyof Lab) =>
    (text: Input = '', options?: object) =>
      JSON.parse(
        core.call(name, typeof text === 'string' ? encoder.encode(text) : text, JSON.stringify({ ...options })),
      );
  return {
    check: call('check'),
    run: call('run'),
    compare: call('compare'),
    sql: call('sql'),
    outline: call('outline'),
    withSetting: call('withSetting'),
    catalog: call('catalog'),
  };
}
