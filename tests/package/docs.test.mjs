// The examples in the README and the manual are run, and their links followed.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';

const pages = [
  'README.md',
  ...readdirSync('docs')
    .filter((file) => file.endsWith('.md'))
    .map((file) => join('docs', file)),
];
const blocks = (page, language) =>
  [...readFileSync(page, 'utf8').matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'))].map((m) => m[1]);

for (const page of pages) {
  test(`${page}: examples and links`, () => {
    for (const code of blocks(page, 'js').filter((each) => each.includes("from 'serialab'"))) {
      // A line such as `call(); // 5` states its value.
      const script = code.replace(/^(lab\..*); \/\/ (.*)$/gm, 'assert.deepEqual($1, $2);');
      const { status, stderr } = spawnSync(process.execPath, ['--input-type=module'], {
        input: `import assert from 'node:assert/strict';\n${script}`,
        encoding: 'utf8',
      });
      assert.equal(status, 0, stderr);
    }
    for (const line of blocks(page, 'sh').flatMap((code) => code.match(/^npx serialab .* -e .*$/gm) ?? [])) {
      const { status, stderr } = spawnSync(line.replace('npx serialab', 'node wasm/dist/cli/main.js'), {
        shell: true,
        encoding: 'utf8',
      });
      assert.equal(status, 0, `${line}\n${stderr}`);
    }
    for (const [, target] of readFileSync(page, 'utf8').matchAll(/\]\((?![a-z]+:|#)([^)#\s]+)[^)]*\)/g)) {
      assert.ok(existsSync(join(dirname(page), target)), `${page} links to ${target}`);
    }
  });
}
