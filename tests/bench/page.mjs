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

/** Presses a key, and waits for the end of the frame that shows its result. That moment is stamped in the trace. */
async function keystroke(page, key) {
  await page.evaluate(() => {
    window.shown = new Promise((resolve) => {
      const answer = document.querySelector('.answer');
      const observer = new MutationObserver(() => {
        if (answer.dataset.status === 'working') return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(console.timeStamp('shown'))));
      });
      observer.observe(answer, { attributeFilter: ['data-status'] });
    });
  });
  await page.keyboard.press(key);
  await page.evaluate(() => window.shown);
}

/** For each key: the time until its result is shown, and the CPU time of the page's and the worker's tasks in it. */
async function type(page, keys) {
  const browser = page.context().browser();
  await browser.startTracing(page, { categories: ['disabled-by-default-devtools.timeline', 'devtools.timeline'] });
  for (const key of keys) await keystroke(page, key);
  const events = JSON.parse(await browser.stopTracing()).traceEvents.sort((a, b) => a.ts - b.ts);
  const stamps = events.filter(({ name, args }) => name === 'TimeStamp' && args.data.message === 'shown');
  const [{ pid, tid }] = stamps;
  const scripted = new Set(
    events.filter((each) => each.name === 'FunctionCall' && each.pid === pid).map((each) => each.tid),
  );
  const tasks = events.filter(
    (each) => each.name === 'RunTask' && each.pid === pid && scripted.has(each.tid) && each.tdur,
  );
  return {
    longest: Math.max(...tasks.filter((task) => task.tid === tid).map(({ tdur }) => tdur)) / 1000,
    keys: stamps.map(({ ts: end }) => {
      const { ts: start } = events.findLast(({ args, ts }) => args?.data?.type === 'keydown' && ts < end);
      const within = tasks.filter(({ ts, dur }) => ts + dur > start && ts < end);
      return { clock: (end - start) / 1000, cpu: within.reduce((sum, { tdur }) => sum + tdur, 0) / 1000 };
    }),
  };
}

async function open(page, site, text, caret = 'End') {
  await page.goto(site + textLink(text));
  await page.waitForFunction((wanted) => sessionStorage['serialab.tab']?.includes(JSON.stringify(wanted)), text);
  await page.locator('.answer:not([data-status=working])').waitFor();
  await editor(page).press(`ControlOrMeta+${caret}`);
}

/** Each key renames an item in an added step, so the result changes. The least of four is least disturbed by load. */
async function gallery(page, site) {
  const files = readdirSync(new URL('examples', web), { recursive: true }).filter((file) => file.endsWith('.txt'));
  const times = { clock: [], cpu: [] };
  for (const file of files) {
    await open(page, site, `${readFileSync(new URL(`examples/${file}`, web), 'utf8')} r9(q)`);
    // An error is answered quickly, and must not pass for speed.
    if (await page.locator('[data-status=refused]').count()) continue;
    await page.keyboard.press('ArrowLeft');
    const { keys } = await type(page, 'qqqq');
    for (const [kind, list] of Object.entries(times)) list.push(Math.min(...keys.map((key) => key[kind])));
  }
  printRow(`\nKey to frame, ${times.cpu.length} of ${files.length} examples`.padEnd(45), 'median', 'worst');
  for (const [kind, list] of Object.entries(times)) {
    list.sort((a, b) => a - b);
    const name = kind === 'cpu' ? 'CPU time of the page and the worker' : 'By the clock';
    printRow(name, ms(list[list.length >> 1]), ms(list.at(-1)), against(list.at(-1), budget));
  }
}

/** Typing steps passes through both errors and good texts. */
async function longestTask(page, site, name, text, caret) {
  await open(page, site, text, caret);
  await settled(page);
  const { longest } = await type(page, ' r9001(k1) w9002(k1) w9001(k1) ');
  printRow(name, ms(longest), against(longest, budget));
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
    printRow('\nLongest main-thread task in CPU time, typing in 1,000 steps');
    const many = randomSchedule({ txns: 200, items: 30 });
    const few = Array.from({ length: 1000 }, (_, n) => `${'rw'[n % 3 === 0 ? 1 : 0]}${(n % 10) + 1}(k${(n * 7) % 23})`);
    await measure(longestTask, '200 transactions', many);
    await measure(longestTask, '10 transactions, at the start', few.join(' '), 'Home');
    await measure(longestTask, '200 transactions, run under 2pl', `protocol 2pl\n${many}`);
  } finally {
    await browser.close();
    await close();
  }
}
