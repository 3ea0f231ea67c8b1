import { fileURLToPath } from 'node:url';
import type { Plugin } from 'vite';

/**
 * Writes `embed.js`, the one script whose name other sites hold. It only imports the element, whose name has a hash,
 * and so works as a classic script and as a module.
 */
export function embedScript(): Plugin {
  let element = '';
  return {
    name: 'embed-script',
    apply: 'build',
    buildStart() {
      const id = fileURLToPath(new URL('../src/embed/script.ts', import.meta.url));
      element = this.emitFile({ type: 'chunk', id, name: 'embed-script' });
    },
    generateBundle() {
      const path = JSON.stringify(`./${this.getFileName(element)}`);
      const source = `import(document.currentScript ? new URL(${path}, document.currentScript.src).href : ${path});\n`;
      this.emitFile({ type: 'asset', fileName: 'embed.js', source });
    },
  };
}
