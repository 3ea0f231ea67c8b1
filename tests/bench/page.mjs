// The built site in Chromium: what is fetched before the first result, and how it keeps up with typing.
import { readdirSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { chromium } from 'playwright-core';
import { buildSite } from '../../wasm/tools/build.mjs';
import { browser as findChromium } from '../../wasm/tools/setup.mjs';
import { editor, serve, settled, story, textLink } from '../browser/site.mjs';
import { randomSchedule } from '../support/schedules.mjs';
import { against, ms, printRow } from './support/measure.mjs';

const web = new URL('../../web/', import.meta.url);
const budget = 50;

async function firstResult(page, site, name, file, most) {
  const fetched = new Set();
  // With the core held back, the page fetches all that does not wait for a result.
  let isHeld = true;
  page.context().on('request', (request) => isHeld && fetched.add(request.url().slice(site.length).split('#')[0]));
  await page.context().route('**/*.wasm', async (route) => {
    await page.waitForTimeout(1000);
    isHeld = false;
    await route.continue();
  });
  await page.goto(site + file + textLink(story));
  await page.locator('[data-status=fresh] h2').waitFor();
  const kilobytes = (files) =>
    Math.round(
      files.reduce((sum, each) => sum + gzipSync(readFileSync(new URL(`dist/${each}`, web))).length, 0) / 1000,
    );
  const [all, core] = [[...fetched], [...fetched].filter((each) => each.endsWith('.wasm'))].map(kilobytes);
  printRow(`${name}: first result, gzipped`, `${all} KB`, `core ${core}`, `rest ${all - core}`, against(all, most));
}

/** Milliseconds from a key to the end of the frame that shows its result. */
async function keystroke(page, key) {
  await page.evaluate(() => {
    window.delay = new Promise((resolve) => {
      const answer = document.querySelector('.answer');
      const watch = ({ timeStamp }) => {
        const observer = new MutationObserver(() => {
          if (answer.dataset.status === 'working') return;
          observer.disconnect();
          requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
        });
        observer.observe(answer, { attributeFilter: ['data-status'] });
      };
      addEventListener('keydown', watch, { once: true, capture: true });
    });
  });
  await page.keyboard.press(key);
  return page.evaluate(() => window.delay);
}

async function open(page, site, text) {
  await page.goto(site + textLink(text));
  await page.waitForFunction((wanted) => sessionStorage['serialab.tab']?.includes(JSON.stringify(wanted)), text);
  await settled(page);
  await editor(page).press('ControlOrMeta+End');
}

/** Each example's least time of a few, which other load on the machine disturbs least. */
async function gallery(page, site) {
  const files = readdirSync(new URL('examples', web), { recursive: true }).filter((file) => file.endsWith('.txt'));
  const times = [];
  for (const file of files) {
    await open(page, site, readFileSync(new URL(`examples/${file}`, web), 'utf8'));
    let least = Infinity;
    for (let i = 0; i < 6; i++) least = Math.min(least, await keystroke(page, i % 2 ? 'Backspace' : 'Space'));
    times.push(least);
  }
  times.sort((a, b) => a - b);
  printRow(
    `${files.length} examples: key to frame, median, worst`,
    ms(times[times.length >> 1]),
    ms(times.at(-1)),
    against(times.at(-1), budget),
  );
}

/** In the thread's CPU time. Typing a step passes through errors and good texts. */
async function longestTask(page, site, name, text) {
  await open(page, site, text);
  const browser = page.context().browser();
  await browser.startTracing(page, { categories: ['disabled-by-default-devtools.timeline', 'devtools.timeline'] });
  for (const key of ' r9001(k1) w9002(k1) w9001(k1)') await keystroke(page, key);
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const main = traceEvents.find(({ name, args }) => name === 'EventDispatch' && args.data.type === 'keydown');
  const tasks = traceEvents.filter(({ name, pid, tid }) => name === 'RunTask' && pid === main.pid && tid === main.tid);
  const longest = Math.max(...tasks.map(({ tdur = 0 }) => tdur)) / 1000;
  printRow(`1,000 steps, ${name}: longest task`, ms(longest), against(longest, budget));
}

export default async function () {
  buildSite();
  const { site, close } = await serve();
  const browser = await chromium.launch({ executablePath: await findChromium() });
  async function measure(what, ...args) {
    const page = await browser.newPage({ serviceWorkers: 'block' });
    await what(page, site, ...args);
    await page.close();
  }
  try {
    await measure(firstResult, 'Playground', 'index.html', 500);
    await measure(firstResult, 'Read-only embed', 'embed.html', 350);
    await measure(gallery);
    const many = randomSchedule({ txns: 200, items: 30 });
    const few = Array.from({ length: 1000 }, (_, n) => `${'rw'[n % 3 === 0 ? 1 : 0]}${(n % 10) + 1}(k${(n * 7) % 23})`);
    await measure(longestTask, '200 transactions', many);
    await measure(longestTask, '10 transactions', few.join(' '));
    await measure(longestTask, 'run under 2pl', `protocol 2pl\n${many}`);
  } finally {
    await browser.close();
    await close();
  }
}
