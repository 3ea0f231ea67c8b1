import { catalog } from 'virtual:catalog';
import { expose } from 'comlink';
import type { Lab } from 'serialab';

/** Copying more than these to the page would stall typing. The rest of such a text is not coloured. */
const maxTokens = 20_000;
/** After this many calls somebody is at work, and the whole core, which is the faster, is worth fetching. */
const callsBeforeUpgrade = 60;

type Calls = Partial<Lab>;

let whole: Promise<Calls> | undefined;
let starter: Promise<Calls> | undefined;
let starterCalls = 0;

function loadWhole(): Promise<Calls> {
  whole ??= import('serialab').then(({ load }) => load());
  return whole;
}

/** The starter is under half the size of the whole core, and can check a schedule that names no protocol. */
function coreFor(name: keyof Lab, [text]: unknown[]): Calls | Promise<Calls> {
  if (name === 'catalog') return { catalog: () => catalog };
  if (whole || (name !== 'check' && name !== 'outline') || /protocol/i.test(String(text))) return loadWhole();
  starter ??= import('../../../wasm/dist/load-starter.js').then(({ loadStarter }) => loadStarter());
  if (++starterCalls === callsBeforeUpgrade) upgrade();
  return starter;
}

/** The starter goes on answering meanwhile, and also if this fails. */
function upgrade() {
  import('serialab')
    .then(({ load }) => load())
    .then(
      (lab) => {
        whole ??= Promise.resolve(lab);
      },
      () => {},
    );
}

const service = {
  ping() {},
  /** Loads what the call will need. */
  async prepare(name: keyof Lab, args: unknown[]) {
    await coreFor(name, args);
  },
  async call(name: keyof Lab, args: unknown[]): Promise<unknown> {
    const result = Reflect.apply((await coreFor(name, args))[name] as Lab[keyof Lab], undefined, args);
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
