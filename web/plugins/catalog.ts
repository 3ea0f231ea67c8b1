// The catalog is taken from the core when the site is built, so that menus need not wait for the protocols' code.
import { load } from 'serialab';
import type { Plugin } from 'vite';

const name = 'virtual:catalog';

export function catalog(): Plugin {
  return {
    name,
    resolveId: (id) => (id === name ? `\0${name}` : undefined),
    load: async (id) =>
      id === `\0${name}` ? `export const catalog = ${JSON.stringify((await load()).catalog())}` : undefined,
  };
}
