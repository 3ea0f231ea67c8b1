// The WebAssembly modules, each loaded when it is first needed.
import { readFileSync } from 'node:fs';
import { type Lab, labOf } from '../lab.js';

const built = (file: string) => readFileSync(new URL(`../${file}`, import.meta.url));

type Catalog = ReturnType<Lab['catalog']>;

let known: Catalog | undefined;

/** It is read from the build, since compiling the code that makes it takes as long as a small check. */
export function catalog(): Catalog {
  known ??= JSON.parse(built('catalog.json').toString()) as Catalog;
  return known;
}

const scripts = { core: () => import('../core.mjs'), histories: () => import('../histories.mjs') };
type Name = keyof typeof scripts;

/** Emscripten's own loader would copy the file once more. */
async function load(name: Name): Promise<Lab> {
  const module = new WebAssembly.Module(built(`${name}.wasm`));
  const { default: create } = await scripts[name]();
  const core = await create({
    instantiateWasm: (imports, receive) => receive(new WebAssembly.Instance(module, imports)),
  });
  return { ...labOf(core), catalog };
}

const labs: Partial<Record<Name, Promise<Lab>>> = {};

/** `histories` can only check a recorded history. */
export function loadLab(name: Name = 'core'): Promise<Lab> {
  labs[name] ??= load(name);
  return labs[name];
}
