import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { readLink } from 'serialab';
import { drop } from './editing.mjs';
import { audit, button, editorText, hasVerdict, narrow, siteTests, textLink } from './site.mjs';

/** Many transactions that do no harm, and then a write skew, on lines 40,001 to 40,004. */
const skewed = `${Array.from({ length: 40_000 }, (_, i) => `w(${i + 10},1,${i % 8},${i + 10})\n`).join('')}r(1,0,1,1)\nw(2,1,1,1)\nr(2,0,2,2)\nw(1,1,2,2)\n`;

const shows = (page, id, verdict) =>
  page.locator(`.history [data-property="${id}"][data-verdict="${verdict}"]`).waitFor();

async function openHistories(visit, options) {
  const page = await visit('', options);
  await page.getByRole('tab', { name: 'History' }).click();
  await button(page, 'Choose a file').waitFor();
  return page;
}

const pick = (page, name, text) =>
  page.locator('.history input[type=file]').setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });

/** A write skew, and a process that misses its own earlier write. */
const twoViolations = [
  [0, '[:r :x nil] [:w :y 1]'],
  [1, '[:r :y nil] [:w :x 1]'],
  [2, '[:append :z 1]'],
  [2, '[:r :z []]'],
]
  .map(([process, steps]) => `{:type :ok :process ${process} :value [${steps}]}\n`)
  .join('');

/** Runs in the page. A file that is sent to a worker with no budget gets one that is far too small. */
function starveFiles() {
  const { postMessage } = Worker.prototype;
  window.budgets = [];
  Worker.prototype.postMessage = function (message, ...rest) {
    const [file, settings] = message.argumentList ?? [];
    if (file?.value instanceof File) {
      settings.value = { budget: 1, ...settings.value };
      window.budgets.push(settings.value.budget);
    }
    postMessage.call(this, message, ...rest);
  };
}

await siteTests({
  async 'a log of register operations and a file of dbcop are known by their content'(visit) {
    const page = await openHistories(visit);
    const ops = [':write 1', ':cas [1 2]', ':read 1'];
    await pick(page, 'history.txt', ops.map((op) => `0\t:invoke\t${op}\n0\t:ok\t${op}\n`).join(''));
    await shows(page, 'strict-serializable', 'violated');
    await shows(page, 'serializable', 'holds');
    await page.locator('.history').getByText('0 :ok :cas [1 2]').waitFor();
    const session = ['w', 'r'].map((verb) => ({ events: [[verb, 0, verb === 'w' ? 1 : null]], committed: true }));
    await pick(page, 'history.json', JSON.stringify([session]));
    await shows(page, 'serializable', 'violated');
  },

  async 'registers can start at another value, and what cannot be linearized is named'(visit) {
    const page = await openHistories(visit, narrow);
    const ops = [':read 0', ':cas [0 1]', ':read 0'].map((op) => `0 :invoke ${op}\n0 :ok ${op}\n`);
    const field = page.getByLabel('Initial value');
    const named = (text) => page.locator('.unlinearizable', { hasText: text }).waitFor();
    await pick(page, 'history.txt', ops.join(''));
    await named('T2, on line 2');
    await field.fill('0');
    await field.press('Enter');
    await named('T6, on line 6, cannot be linearized: 0 :ok :read 0');
    await audit(page, 'an initial value');
    await pick(page, 'other.txt', ops[0] + ops[1]);
    await named('T2, on line 2');
    assert.equal(await field.inputValue(), '');
    await field.fill('0');
    await field.press('Enter');
    await shows(page, 'strict-serializable', 'holds');
    assert.match(await page.locator('.history [data-property=strict-serializable]').innerText(), /\(linearizable\)/);
    await pick(page, 'lists.edn', twoViolations);
    await shows(page, 'causal', 'holds');
    await field.fill('0');
    await field.press('Enter');
    await page.locator('.history .error', { hasText: /^An initial value is for registers/ }).waitFor();
    await field.fill('');
    await field.press('Enter');
    await shows(page, 'causal', 'holds');
    assert.doesNotMatch(await page.locator('.history').innerText(), /lineariz/);
    await pick(page, 'empty.txt', '\n');
    await page.getByText('The file is empty.').waitFor();
  },

  async 'when the budget runs out, a button tries ten times as much, until there is a verdict'(visit) {
    const page = await openHistories(visit, { ...narrow, prepare: (context) => context.addInitScript(starveFiles) });
    const more = button(page, 'Try ten times the budget');
    const budgets = () => page.evaluate(() => window.budgets);
    await pick(page, 'history.edn', twoViolations);
    await page.locator('.history [data-verdict=unknown]').first().waitFor();
    await audit(page, 'too small a budget');
    do {
      await more.click();
      await page.locator('[data-history=done]').waitFor();
    } while (await more.count());
    await shows(page, 'serializable', 'violated');
    assert.equal(await page.locator('.history [data-verdict=unknown]').count(), 0);
    const tried = await budgets();
    assert.deepEqual(
      tried,
      tried.map((_, index) => 10 ** index),
    );

    await pick(page, 'another.edn', twoViolations);
    await more.waitFor();
    assert.deepEqual(await budgets(), [...tried, 1]);
  },

  async 'a dropped history is checked, and its core opens as a schedule, a link and a file'(visit) {
    const page = await visit();
    await page.locator('[data-property]').first().waitFor();
    await drop(page, 'history.txt.gz', gzipSync(skewed));
    await shows(page, 'serializable', 'violated');
    await shows(page, 'snapshot-isolation', 'holds');
    assert.match(await page.locator('[data-anomaly=write-skew]').innerText(), /40003\s+r\(2,0,2,2\)/);
    await audit(page, 'a violation');

    const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Save as a history').click()]);
    assert.equal(
      readFileSync(await download.path(), 'utf8')
        .trim()
        .split('\n').length,
      4,
    );
    await button(page, 'Copy a link to it').click();
    const link = await page.evaluate(() => navigator.clipboard.readText());
    await button(page, 'Open as a schedule').click();
    await hasVerdict(page, 'serializable', 'violated');
    assert.ok((await editorText(page)).length < 100);
    await page.getByRole('tab', { name: 'History' }).click();
    await shows(page, 'serializable', 'violated');
    await hasVerdict(await visit(link), 'serializable', 'violated');
  },

  async 'session order can be switched off, and a bad file names its line'(visit) {
    const page = await openHistories(visit, narrow);
    await audit(page, 'no file');
    await pick(page, 'stale.txt', 'w(1,1,0,1)\nr(1,0,0,2)\n');
    await shows(page, 'causal', 'violated');
    await audit(page, 'a violation on a phone');
    await page.getByLabel('Session order').selectOption('Session order only where named');
    await shows(page, 'serializable', 'holds');
    await pick(page, 'cut.edn', '{:type :invoke :process 0 :value []}\n{:type :ok');
    await page.getByText(/Line 2.*cut short/).waitFor();
  },

  async 'each core is shown, and says how its schedule differs'(visit) {
    const page = await openHistories(visit);
    await pick(page, 'two.edn', twoViolations);
    await shows(page, 'causal', 'holds');
    assert.doesNotMatch(await page.locator('[data-anomaly=write-skew]').innerText(), /differs/);
    const stale = page.locator('[data-anomaly=session-order]');
    assert.match(await stale.innerText(), /differs from these steps.*a session counts.*violates read-atomic, causal/);
    await audit(page, 'two violations');
    await stale.getByRole('button', { name: 'Open as a schedule' }).click();
    await hasVerdict(page, 'causal', 'violated');
    assert.match(await editorText(page), /# Unlike the recorded steps, this schedule violates read-atomic, causal/);

    await page.getByRole('tab', { name: 'History' }).click();
    await page.getByLabel('Session order').selectOption('Session order at every level');
    await shows(page, 'causal', 'violated');
    assert.doesNotMatch(await stale.innerText(), /differs/);
  },

  async 'Share gives the core or nothing, and never the text in the editor'(visit) {
    const page = await openHistories(visit);
    const panel = page.locator('.shared');
    const sharesNothing = async () => {
      await button(page, 'Share').click();
      await panel.getByText('There is nothing to share').waitFor();
      assert.equal(await panel.locator('input, button').count(), 0);
      await page.keyboard.press('Escape');
    };
    await sharesNothing();
    await pick(page, 'two.edn', twoViolations);
    await shows(page, 'serializable', 'violated');
    await button(page, 'Share').click();
    const { text, view } = await readLink(await panel.getByLabel('Link', { exact: true }).inputValue());
    assert.match(text, /^r1\(x@0\) w1\(y\) c1 r2\(y@0\) w2\(x\) c2\n$/);
    assert.equal(view, undefined);
    const saving = button(page, 'Save the text as a file').click();
    const [download] = await Promise.all([page.waitForEvent('download'), saving]);
    assert.equal(readFileSync(await download.path(), 'utf8'), text);
    await page.keyboard.press('Escape');
    await pick(page, 'fine.txt', 'w(1,1,0,1)\n');
    await shows(page, 'serializable', 'holds');
    await sharesNothing();
  },

  async 'a check can be cancelled and tried again'(visit) {
    const page = await openHistories(visit);
    // Holding back the checker's code keeps the job running for as long as the test needs.
    const held = [];
    await page.context().route(/\/worker-[^/]*\.js$/, (route) => held.push(route));
    await pick(page, 'history.txt', skewed);
    await page.getByRole('progressbar').waitFor();
    await button(page, 'Cancel').click();
    await page.getByText('The check was cancelled.').waitFor();
    await page.context().unrouteAll({ behavior: 'ignoreErrors' });
    await button(page, 'Try again').click();
    await shows(page, 'serializable', 'violated');
  },

  async 'a notice gives its line'(visit) {
    const page = await openHistories(visit);
    await pick(page, 'h.edn', `${twoViolations}{:type :info :process :nemesis :f :kill}\n`);
    await page.locator('.history .notice', { hasText: /^Line 5: .*nemesis/ }).waitFor();
  },

  async 'a history in the editor is pointed to its tab'(visit) {
    const page = await visit(textLink(twoViolations));
    await page.locator('.diagnostics', { hasText: /recorded history.*History tab\.$/ }).waitFor();
  },
});
