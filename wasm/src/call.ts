import type createCore from './core.mjs';
import type { WithProgress } from './results/explore.js';

/** For each name, a function from text and options to the core's result. */
export function callsOf(core: Awaited<ReturnType<typeof createCore>>) {
  const encoder = new TextEncoder();
  return (name: string) =>
    (text: string | Uint8Array = '', options?: object) => {
      const { onProgress, ...settings }: WithProgress = options ?? {};
      const thrown: unknown[] = [];
      // An exception must not pass through the core, which would then not free its memory.
      const progress = (done: number) => {
        try {
          return onProgress?.(done) !== false;
        } catch (error) {
          thrown.push(error);
          return false;
        }
      };
      const input = typeof text === 'string' ? encoder.encode(text) : text;
      const result = core.call(name, input, JSON.stringify(settings), onProgress && progress);
      if (thrown.length > 0) throw thrown[0];
      return JSON.parse(result);
    };
}
