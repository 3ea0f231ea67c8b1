// Gives Vite the pages of writing.ts as if they were HTML files.
import { relative, resolve } from 'node:path';
import { normalizePath, type Plugin } from 'vite';
import { writePages } from './writing.ts';

export function writtenPages(root: string): Plugin {
  let pages = writePages(root);
  const pageAt = (id: string) => pages.get(normalizePath(relative(root, id)));
  return {
    name: 'written-pages',
    enforce: 'pre',
    config: () => ({ build: { rolldownOptions: { input: [...pages.keys()].map((path) => resolve(root, path)) } } }),
    resolveId: (id) => (pageAt(id) ? normalizePath(id) : undefined),
    load: pageAt,
    configureServer(server) {
      server.middlewares.use(async ({ url = '' }, response, next) => {
        const path = url.replace(/\?.*/, '').slice(1);
        if (!pages.has(path)) return next();
        pages = writePages(root);
        response.setHeader('Content-Type', 'text/html');
        response.end(await server.transformIndexHtml(`/${path}`, pages.get(path) ?? ''));
      });
    },
  };
}
