import { expose } from 'comlink';
import { type Lab, load } from 'serialab';

/** Copying more than these to the page would stall typing. The rest of such a text is not coloured. */
const maxTokens = 20_000;

const loading = load();

const service = {
  async ready() {
    await loading;
  },
  async call(name: keyof Lab, args: unknown[]): Promise<unknown> {
    const result = Reflect.apply((await loading)[name], undefined, args);
    result.tokens?.splice(maxTokens);
    return result;
  },
  /** For a call whose last argument is its options. */
  callWithProgress(name: keyof Lab, args: unknown[], report: (done: number) => void): Promise<unknown> {
    return service.call(name, args.with(-1, { ...Object(args.at(-1)), onProgress: (done: number) => report(done) }));
  },
};

export type Service = typeof service;

expose(service);
