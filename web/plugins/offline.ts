// Writes the service worker, with the list of the site's files, once everything else has been built.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Plugin, transformWithOxc } from 'vite';

const name = 'offline.js';

export function offline(): Plugin {
  let root = '';
  let site = '';
  return {
    name: 'offline',
    apply: 'build',
    configResolved(config) {
      root = config.root;
      site = resolve(root, config.build.outDir);
    },
    closeBundle: {
      order: 'post',
      sequential: true,
      async handler(error) {
        if (error) return;
        const files = readdirSync(site, { recursive: true, encoding: 'utf8' })
          .filter((file) => file !== name && statSync(join(site, file)).isFile())
          .map((file) => file.replaceAll('\\', '/'))
          .sort();
        const hash = createHash('sha256');
        for (const file of files) hash.update(file).update(readFileSync(join(site, file)));
        const release = { id: hash.digest('hex').slice(0, 16), files };
        const source = join(root, 'src/service-worker.ts');
        const { code } = await transformWithOxc(readFileSync(source, 'utf8'), source);
        writeFileSync(join(site, name), `const release = ${JSON.stringify(release)};\n${code}`);
      },
    },
  };
}
