import assert from 'node:assert/strict';
import { load, makeLink, readLink } from 'serialab';
import { serialab } from '../support/command-line.mjs';
import { seeded } from '../support/random.mjs';
import { drawn, viewLink } from './editing.mjs';
import { choose, copied, saved, share } from './sharing.mjs';
import { audit, button, editorText, hasVerdict, narrow, settled, siteTests, story, textLink } from './site.mjs';

const lab = await load();

await siteTests({
  async 'a practice link holds the text, and the panel suits a phone'(visit) {
    const page = await share(visit, story, narrow);
    const link = await copied(page, 'Practice link', 'Copy as');
    assert.match(link, /\/courses\/lab\/practice\.html#v1\./);
    assert.equal((await readLink(link)).text, story);
    await audit(page, 'share');
  },

  async 'an exported table reads back as the same schedule'(visit) {
    for (const text of [
      'init bal_a = 5\nrl1(bal_a) r1(bal_a) w2(y=3) r1(y@0) w1(bal_a = bal_a * 2) u1(bal_a) c1 a2',
      'w1(x) w2(x) w1(row[2]) w2(row[2]) c1 c2\n[x@2 << x@1]',
      `title \\end{verbatim}\ninit X = 70, P = {a}\nconvention aborted count\nsession T2 T1\norder T2 < T1
       invariant X * 2 < 200\nT1: r(X); if X >= 5 then w(X = X - 5)\nT2: r(P)`,
    ]) {
      const page = await share(visit, text);
      await choose(page, 'Schedule as a table');
      for (const format of ['LaTeX', 'Markdown']) {
        const table = await copied(page, format);
        assert.equal(lab.check(table).normalized, lab.check(text).normalized, table);
      }
    }
  },

  async 'the box under a long export has all of it, for the keys and for the wheel'(visit) {
    const page = await share(visit, Array.from({ length: 60 }, (_, i) => `w${i + 1}(x)`).join(' '));
    await choose(page, 'Schedule as a table');
    const box = page.getByLabel('What was copied');
    const holds = async (text) =>
      page.waitForFunction(([box, text]) => box.value === text, [await box.elementHandle(), text]);
    const latex = await copied(page, 'LaTeX');
    assert.ok((await box.inputValue()).length < latex.length);
    await box.focus();
    await holds(latex);

    const markdown = await copied(page, 'Markdown');
    await box.hover();
    await page.mouse.wheel(0, 200);
    await holds(markdown);
    assert.ok((await box.evaluate(({ scrollTop }) => scrollTop)) > 0);
  },

  async 'the Lab shares its view and settings, and nothing of the hidden text'(visit) {
    for (const view of ['verify', 'rates', 'exercises']) {
      const page = await visit(await viewLink(view, `title Secret\n${story}`, { seed: 7 }));
      await button(page, 'Share').click();
      const address = await page.getByLabel('Link', { exact: true }).inputValue();
      const link = await readLink(address);
      assert.deepEqual([link.text, link.view, link.options], ['', view, { seed: 7 }]);
      assert.equal(await page.locator('.shared :is(.share-more, [aria-busy])').count(), 0);
      assert.equal(page.url(), address);
      await page.reload();
      await page.getByRole('tab', { name: 'As written' }).click();
      await page.getByText('Secret ·').waitFor();
    }
  },

  async 'exporting a text with an error says so, and throws nothing'(visit) {
    const page = await visit(textLink('r1(x) w1('));
    await button(page, 'Share').click();
    await button(page, 'TikZ').click();
    await page.getByText('The text has an error. Expected the name').waitFor();
    await drawn(page);
  },

  async 'graphs and timelines export as TikZ and Graphviz'(visit) {
    const page = await share(visit, 'r1(a_b) r2(y) w1(y) w2(a_b) r3(y)');
    assert.equal((await copied(page, 'TikZ')).match(/\\node\[op\]/g).length, 5);
    assert.match(await copied(page, 'Graphviz'), /s0 -> s3 \[penwidth/);
    await choose(page, 'Precedence graph');
    assert.match(await copied(page, 'TikZ'), /in cycle\] \(T1\) .* \(T2\);\n.*\{a\\_b\};/);
    assert.deepEqual((await copied(page, 'Graphviz')).match(/"T\d" -> "T\d"/g).sort(), [
      '"T1" -> "T2"',
      '"T1" -> "T3"',
      '"T2" -> "T1"',
    ]);
  },

  async 'a picture is whole and light, whatever the page shows'(visit) {
    const page = await share(visit, `title Long one\n${'r1(x) w2(x) '.repeat(40)}`, { colorScheme: 'dark' });
    const svg = await saved(page, 'SVG');
    assert.equal(svg.name, 'long-one-timeline.svg');
    assert.equal(String(svg.bytes).match(/>r1\(x\)</g).length, 40);
    assert.match(String(svg.bytes), /^<svg xmlns=.*fill="#1b5cb3"/s);
    assert.doesNotMatch(String(svg.bytes), /var\(|class=/);
    await choose(page, 'Precedence graph');
    const { bytes } = await saved(page, 'PNG');
    assert.equal(bytes.toString('latin1', 1, 4), 'PNG');
    assert.ok(bytes.readUInt32BE(16) > 500 && bytes.length > 5000);
  },

  async 'the page and the command line export the same, at the step on show'(visit) {
    const text = `protocol 2pl\n${story}`;
    const page = await visit(await makeLink('', { text, view: 'run', step: 3 }));
    await settled(page);
    await button(page, 'Share').click();
    const figures = {
      Timeline: 'timeline',
      'Waits-for graph': 'waits-for',
      'The protocol’s tables': 'tables',
      'Request by request': 'requests',
    };
    for (const [what, figure] of Object.entries(figures)) {
      await choose(page, what);
      const { stdout } = serialab(['render', '-e', text, '--to', 'svg', '--figure', figure, '--step', '3']);
      assert.match(stdout, /after event 3 of/);
      assert.equal(String((await saved(page, 'SVG')).bytes), stdout);
    }
  },

  async 'until a step is chosen, a run shows the graph of its deadlock, as its export does'(visit) {
    const text = 'protocol 2pl\nr1(x) r2(x) w1(x) w2(x) c1 c2';
    for (const [step, words] of [
      [undefined, /Deadlock at event 4/],
      [5, /Nobody waits/],
    ]) {
      const page = await visit(await makeLink('', { text, view: 'run', step }));
      await settled(page);
      assert.match(await page.locator('.waits-for .caption').innerText(), words);
    }
  },

  async 'a long link comes with the offer of a file, which opens again'(visit) {
    const next = seeded(1);
    const text = Array.from({ length: 600 }, (_, n) => `w${n + 1}(x${next(1e6)})`).join(' ');
    const page = await share(visit, text);
    await page.getByText('mail or chat may cut it').waitFor();
    const { name, bytes } = await saved(page, 'Save the text as a file');
    assert.equal(String(bytes), text);

    const other = await visit(textLink(story));
    await hasVerdict(other, 'serial', 'violated');
    await button(other, 'Examples').click();
    await other.locator('input[type=file]').setInputFiles({ name, mimeType: 'text/plain', buffer: bytes });
    await hasVerdict(other, 'serial', 'holds');
    await button(other, 'Undo').click();
    await hasVerdict(other, 'serial', 'violated');
    const dataTransfer = await other.evaluateHandle(() => {
      const transfer = new DataTransfer();
      transfer.items.add(new File(['\uFEFFr1(x)\r\nc1'], 'saved.txt'));
      return transfer;
    });
    await other.locator('.cm-content').dispatchEvent('drop', { dataTransfer });
    await hasVerdict(other, 'serial', 'holds');
    assert.equal(await editorText(other), 'r1(x)\nc1');
  },
});
