import { callsOf } from './call.js';
import type { Lab } from './index.js';
import createStarter from './starter.mjs';

/** The small core of wasm/starter.cpp, which gives a page its first result. */
export async function loadStarter(): Promise<Pick<Lab, 'check' | 'outline'>> {
  const call = callsOf(await createStarter());
  return { check: call('check'), outline: call('outline') };
}
