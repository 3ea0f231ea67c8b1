import assert from 'node:assert/strict';
import { cpSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { button, enter, hasVerdict, serve, settled, siteTests, story, textLink } from './site.mjs';

/** Opens a copy of the site on a server of its own, and waits until the browser has kept it. */
async function withOwnSite(visit, body) {
  const folder = mkdtempSync(join(tmpdir(), 'serialab-'));
  cpSync(new URL('../../web/dist', import.meta.url), folder, { recursive: true });
  const { site, close } = await serve(folder);
  try {
    const page = await visit(site + textLink(story), { serviceWorkers: 'allow', origins: [site] });
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    // Only the service worker may answer, and not the browser's ordinary cache.
    const goOffline = async () => {
      await close();
      await (await page.context().newCDPSession(page)).send('Network.clearBrowserCache');
    };
    await body({ page, site, folder, goOffline });
  } finally {
    await close();
    rmSync(folder, { recursive: true });
  }
}

/** As a new release does, this gives every script and the core a new name, and removes the old files. */
function release(folder) {
  const renamed = readdirSync(join(folder, 'assets')).filter((name) => /\.(js|wasm)$/.test(name));
  for (const file of readdirSync(folder, { recursive: true }).filter((name) => /\.(js|html)$/.test(name))) {
    const text = readFileSync(join(folder, file), 'utf8').replace(/"id":"(\w{16})"/, '"id":"new"');
    writeFileSync(
      join(folder, file),
      renamed.reduce((result, name) => result.replaceAll(name, `new-${name}`), text),
    );
  }
  for (const name of renamed) renameSync(join(folder, 'assets', name), join(folder, 'assets', `new-${name}`));
}

await siteTests({
  'after one visit, every part works without a network': (visit) =>
    withOwnSite(visit, async ({ page, site, goOffline }) => {
      await goOffline();
      await page.goto(`${site}?from=mail`);
      await settled(page);
      await enter(page, 'r1(x) c1');
      await hasVerdict(page, 'serial', 'holds');
      await page.getByRole('tab', { name: 'Play' }).click();
      await button(page, 'Move T1').waitFor();
      await page.getByRole('link', { name: 'Course', exact: true }).click();
      await page
        .getByRole('link', { name: /locking/i })
        .first()
        .waitFor();
    }),

  'an open page keeps its own release, and a new page gets all of the new one': (visit) =>
    withOwnSite(visit, async ({ page, site, folder, goOffline }) => {
      release(folder);
      await page.getByRole('tab', { name: 'Play' }).click();
      await button(page, 'Move T1').waitFor();

      const scriptsOfNewPage = async () => {
        const next = await page.context().newPage();
        await next.goto(site + textLink(story));
        await hasVerdict(next, 'csr', 'violated');
        const fetched = () => performance.getEntriesByType('resource').map(({ name }) => name);
        const urls = [...(await next.evaluate(fetched)), ...(await next.workers()[0].evaluate(fetched))];
        assert.ok(urls.some((url) => url.endsWith('.wasm')));
        return new Set(urls.filter((url) => /\.(js|wasm)$/.test(url)).map((url) => url.includes('/new-')));
      };
      assert.deepEqual(await scriptsOfNewPage(), new Set([true]));
      await goOffline();
      assert.equal((await scriptsOfNewPage()).size, 1);
    }),
});
