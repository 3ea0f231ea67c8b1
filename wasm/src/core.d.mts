/** The module that Emscripten builds from wasm/glue.cpp. */
export default function createCore(options?: {
  locateFile?: () => string;
}): Promise<{ call(name: string, input: Uint8Array, options: string, progress?: (done: number) => boolean): string }>;
