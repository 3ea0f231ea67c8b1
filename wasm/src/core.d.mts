import type { PropertyId } from './generated.js';

/** A module that Emscripten builds from wasm/glue.cpp. */
export interface WasmModule {
  call<T>(
    name: string,
    input: { length: number; read(into: Uint8Array, offset: number): unknown },
    options: [string, unknown][],
    listeners: {
      onProgress?: (done: number) => boolean;
      onVerdict?: (level: PropertyId, holds: boolean, verified: boolean) => unknown;
    },
    read: (result: Int8Array) => T,
  ): T | null | string;
}

export interface Instantiation {
  instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): void;
}

export default function createCore(options?: { locateFile?: () => string } | Instantiation): Promise<WasmModule>;
