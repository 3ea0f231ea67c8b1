import createCore from './core.mjs';
import { type Lab, labOf } from './lab.js';

export type { ExportSubject } from './export-subject.js';
export * from './formats.js';
export type * from './generated.js';
export type {
  Exercise,
  GenerateOptions,
  GenerateReport,
  HistoryOptions,
  Input,
  Lab,
  RatesOptions,
  RunResult,
  VerifyOptions,
} from './lab.js';
export * from './link.js';
export type { Outline, Token } from './outline.js';
export type { Pieces } from './pieces.js';
export * from './recorded.js';
export type * from './result.js';

/** Loads the WebAssembly core. `wasmUrl` is for bundlers that move `core.wasm` away from its script. */
export async function load({ wasmUrl }: { wasmUrl?: string } = {}): Promise<Lab> {
  return labOf(await createCore(wasmUrl ? { locateFile: () => wasmUrl } : {}));
}
