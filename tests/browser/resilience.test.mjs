import assert from 'node:assert/strict';
import {
  button,
  editor,
  editorText,
  enter,
  hasVerdict,
  openTab,
  settled,
  siteTests,
  story,
  textLink,
} from './site.mjs';

const serial = 'r1(x) c1 w2(x) c2';

async function start(visit, options) {
  const page = await visit('', options);
  await settled(page);
  await enter(page, story);
  await hasVerdict(page, 'csr', 'violated');
  return page;
}

await siteTests({
  async 'typing survives a reload, even after Share, and adds nothing to the history'(visit) {
    const page = await start(visit);
    const entries = await page.evaluate(() => history.length);
    await button(page, 'Share').click();
    await page.waitForURL(/#v1\./);
    await enter(page, serial);
    await hasVerdict(page, 'serial', 'holds');
    await page.reload();
    await hasVerdict(page, 'serial', 'holds');
    assert.equal(await editorText(page), serial);
    assert.equal(await page.evaluate(() => history.length), entries);
  },

  async 'two tabs that edit one draft keep both versions'(visit) {
    const first = await start(visit);
    const second = await first.context().newPage();
    await second.goto(first.url());
    await settled(second);
    assert.equal(await editorText(second), story);
    await enter(second, serial);
    await first.waitForFunction((text) => Object.values(localStorage).join().includes(text), serial);
    await enter(first, 'w7(z) c7');
    await button(first, 'Examples').click();
    for (const text of [serial, 'w7(z) c7']) await first.locator('.drafts .entry', { hasText: text }).waitFor();
  },

  async 'opening an example or a link can be undone'(visit) {
    const page = await start(visit);
    const link = new URL(textLink(serial), page.url()).href;
    const ways = [
      () =>
        button(page, 'Examples')
          .click()
          .then(() => page.locator('[data-example=deadlock]').click()),
      () => page.goto(link),
      () => page.goto('about:blank').then(() => page.goto(link)),
    ];
    for (const open of ways) {
      await open();
      await hasVerdict(page, 'csr', 'holds');
      await button(page, 'Undo').click();
      await hasVerdict(page, 'csr', 'violated');
      assert.equal(await editorText(page), story);
    }
  },

  async 'after a syntax error the last result stays, marked as stale'(visit) {
    const page = await start(visit);
    await page.keyboard.type(' w3(');
    await settled(page, 'refused');
    await page.getByText('Stale result').waitFor();
    await page.locator('.cm-lintRange-error').first().waitFor();
    assert.match(await page.locator('.diagnostics').innerText(), /Line 1, column \d+: \S/);
    assert.equal(await page.locator('.stale [data-property=csr]').getAttribute('data-verdict'), 'violated');
    await page.keyboard.type('x)');
    await settled(page);
    assert.equal(await page.getByText('Stale result').count(), 0);
  },

  async 'a worker that died or hangs is replaced'(visit) {
    const page = await start(visit);
    await page.workers()[0].evaluate(() => void setTimeout(() => self.close()));
    await enter(page, serial);
    await hasVerdict(page, 'serial', 'holds');

    const worker = page.workers().at(-1);
    const hung = page.waitForEvent('console', (message) => message.text() === 'hung');
    await worker.evaluate(() => {
      JSON.parse = () => {
        console.log('hung');
        for (;;);
      };
    });
    await enter(page, 'w1(x)');
    await hung;
    await enter(page, story);
    await hasVerdict(page, 'csr', 'violated');
  },

  async 'a core that fails to load can be tried again'(visit) {
    const prepare = (context) => context.route('**/*.wasm', (route) => route.abort());
    const page = await visit(textLink(story), { prepare, mayThrow: true });
    await settled(page, 'failed');
    await page.context().unrouteAll();
    await button(page, 'Try again').click();
    await hasVerdict(page, 'csr', 'violated');
  },

  async 'with storage blocked, the page works and says that it keeps no draft'(visit) {
    const block = () => {
      for (const name of ['localStorage', 'sessionStorage']) {
        Object.defineProperty(window, name, {
          get() {
            throw new DOMException('Blocked', 'SecurityError');
          },
        });
      }
    };
    const page = await start(visit, { prepare: (context) => context.addInitScript(block) });
    await page.getByText('not keeping drafts').waitFor();
  },

  async 'a large schedule makes a small page'(visit) {
    const steps = Array.from({ length: 4000 }, (_, n) => `r${n + 1}(x) w${n + 1}(x) c${n + 1}`);
    const page = await visit(textLink(`protocol mvto\n${steps.join('\n')}`));
    for (const tab of ['Run a protocol', 'As written']) {
      await openTab(page, tab);
      await hasVerdict(page, 'csr', 'holds');
      assert.ok((await page.locator('*').count()) < 5000, tab);
    }
    await editor(page).press('ControlOrMeta+End');
    await page.keyboard.insertText(' r5001(y) w5002(y) w5001(y)');
    await hasVerdict(page, 'csr', 'violated');
  },
});
