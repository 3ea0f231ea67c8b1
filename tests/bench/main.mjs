// Runs the benchmarks in this folder: all, or those named first. Each gets the words after the names.
import { readdirSync } from 'node:fs';
import { load } from 'serialab';

const all = readdirSync(new URL('.', import.meta.url))
  .filter((file) => file.endsWith('.mjs') && file !== 'main.mjs')
  .map((file) => file.replace(/\.mjs$/, ''));
const words = process.argv.slice(2);
const chosen = [];
while (all.includes(words[0])) chosen.push(words.shift());

for (const name of chosen.length > 0 ? chosen : all) {
  console.log(`\n## ${name}`);
  await (await import(`./${name}.mjs`)).default({ lab: await load(), args: words });
}
