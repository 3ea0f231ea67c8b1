import assert from 'node:assert/strict';
import { makeLink } from 'serialab';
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
    await page.locator('.cm-line .error').first().waitFor();
    assert.match(await page.locator('.diagnostics').innerText(), /Line 1, column \d+: \S/);
    assert.equal(await page.locator('.stale [data-property=csr]').getAttribute('data-verdict'), 'violated');
    await page.keyboard.type('x)');
    await settled(page);
    assert.equal(await page.getByText('Stale result').count(), 0);
    await page.keyboard.insertText('\nprotocol s');
    await page.locator('.diagnostics', { hasText: 'protocol' }).waitFor();
    await page.locator('.stale [data-subject=written]').waitFor();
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

  async 'with storage blocked, the page works and keeps drafts until it is closed'(visit) {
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
    for (const example of ['deadlock', 'write-skew']) {
      await button(page, 'Examples').click();
      await page.locator(`[data-example=${example}]`).click();
    }
    await button(page, 'Examples').click();
    await page.locator('.drafts .entry', { hasText: story }).click();
    await hasVerdict(page, 'csr', 'violated');
    assert.equal(await editorText(page), story);
  },

  async 'a link with a long text starts nothing until it is asked to, even after a reload'(visit) {
    const page = await visit(await makeLink('', { text: 'r1(x) w1(x) '.repeat(20_000) }));
    await button(page, 'Check it').waitFor();
    await page.reload();
    await button(page, 'Check it').waitFor();
    assert.equal(await page.locator('.answer').count(), 0);
    await button(page, 'Check it').click();
    await hasVerdict(page, 'serial', 'holds');
  },

  async 'an example has a stable link, and the chosen theme survives a reload'(visit) {
    const page = await visit('#example=deadlock', { colorScheme: 'light' });
    await page.locator('[data-outcome=aborted]').waitFor();
    await button(page, 'Switch between light and dark').click();
    await page.reload();
    await page.locator('html[data-theme=dark]').waitFor();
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
