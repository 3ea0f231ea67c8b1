// The page's one way to the core. Calls wait here and go to the worker one at a time, so that those nobody
// wants any more are dropped unstarted. A started call cannot be interrupted: its worker is replaced.
import { type Remote, wrap } from 'comlink';
import type { Lab } from 'serialab';
import type { Service } from './worker';
import workerUrl from './worker.ts?worker&url';

/** How long, in milliseconds, an unwanted call may go on. Most end sooner than a new worker would start. */
const grace = 300;
/** An idle worker that is silent for this long is dead. */
const pingLimit = 2000;
const callLimit = 60_000;

interface Connection {
  worker: Worker;
  service: Remote<Service>;
  crashed: Promise<never>;
}

/** A worker must start from the page's own origin, which for an embed is not the script's. */
function ownOrigin(script: URL): URL | string {
  if (script.origin === location.origin) return script;
  return URL.createObjectURL(new Blob([`import ${JSON.stringify(script.href)}`], { type: 'text/javascript' }));
}
const workerScript = ownOrigin(new URL(workerUrl, location.href));

class TimeLimit extends Error {}

let connection: Connection | undefined;
let queue: Promise<unknown> = Promise.resolve();

function disconnect() {
  connection?.worker.terminate();
  connection = undefined;
}

/** Waits for the worker's reply, but not past a crash, the limit, or the grace that follows `signal`. */
async function reply<T>({ crashed }: Connection, work: Promise<T>, limit: number, signal?: AbortSignal): Promise<T> {
  const timers: ReturnType<typeof setTimeout>[] = [];
  const done = new AbortController();
  const late = new Promise<never>((_, reject) => {
    const giveUpIn = (delay: number) => timers.push(setTimeout(() => reject(new TimeLimit()), delay));
    giveUpIn(limit);
    signal?.addEventListener('abort', () => giveUpIn(grace), { signal: done.signal });
  });
  try {
    return await Promise.race([work, crashed, late]);
  } catch (error) {
    disconnect();
    throw error;
  } finally {
    done.abort();
    timers.forEach(clearTimeout);
  }
}

function connect(): Connection {
  const worker = new Worker(workerScript, { type: 'module' });
  const crashed = new Promise<never>((_, reject) => worker.addEventListener('error', reject));
  return { worker, service: wrap<Service>(worker), crashed };
}

async function preparedConnection(name: keyof Lab, args: unknown[]): Promise<Connection> {
  if (connection) await reply(connection, connection.service.ping(), pingLimit).catch(() => {});
  connection ??= connect();
  const live = connection;
  // Loading has no tighter limit, as the network may be slow.
  await reply(live, live.service.prepare(name, args), 10 * callLimit);
  return live;
}

async function perform(name: keyof Lab, args: unknown[], signal?: AbortSignal) {
  signal?.throwIfAborted();
  const live = await preparedConnection(name, args).catch(() => {
    throw new Error('The checker could not be loaded. Check your connection, or reload the page.');
  });
  signal?.throwIfAborted();
  return reply(live, live.service.call(name, args), callLimit, signal).catch((error) => {
    throw new Error(
      error instanceof TimeLimit
        ? 'The checker gave no answer within a minute and was stopped.'
        : 'The checker failed on this text.',
      { cause: error },
    );
  });
}

/** Calls the core. It rejects with a message for the user if the worker fails. */
export function ask<Name extends keyof Lab>(name: Name, args: Parameters<Lab[Name]>, signal?: AbortSignal) {
  const answer = queue.then(() => perform(name, args, signal));
  queue = answer.catch(() => {});
  return answer as Promise<ReturnType<Lab[Name]>>;
}
