import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { makeLink, readLink } from 'serialab';

const base = 'https://example.org/lab/';
const story = { text: 'protocol ssn\nr1(x) r2(y) w1(y) w2(x) c1 c2' };

/** A link made from the format's description alone. */
function forge(content) {
  const payload = deflateRawSync(content).toString('base64url');
  const hash = [...Buffer.from(payload)].reduce((h, byte) => ((h ^ BigInt(byte)) * 16777619n) % 2n ** 32n, 2166136261n);
  return `#v1.${payload}.${hash.toString(16).padStart(8, '0')}`;
}

test('every released link still opens', async () => {
  // Lines are added to this file, and never changed or removed.
  const lines = readFileSync(new URL('released-links.jsonl', import.meta.url), 'utf8');
  for (const line of lines.trim().split('\n')) {
    const { link, state } = JSON.parse(line);
    assert.deepEqual(await readLink(link), { ok: true, ...state });
  }
});

test('a state comes back exactly', async () => {
  const texts = ['', '\uFEFFr1(é)\r\n\t"\\ \0', '😀 \uD800', 'w1(x) '.repeat(200_000)];
  for (const state of [...texts.map((text) => ({ text })), { ...story, view: 'run', step: 0 }]) {
    assert.deepEqual(await readLink(await makeLink(base, state)), { ok: true, ...state });
  }
});

test('a link has the documented form, in place of an earlier fragment', async () => {
  const link = await makeLink(`${base}?a=1#old`, story);
  const [, payload] = /^https:\/\/example\.org\/lab\/\?a=1#v1\.([\w-]+)\.[0-9a-f]{8}$/.exec(link);
  assert.deepEqual(JSON.parse(inflateRawSync(Buffer.from(payload, 'base64url'))), story);
});

test('every cut and every changed character is detected', async () => {
  const link = await makeLink('', story);
  for (let at = '#v'.length; at < link.length; at++) {
    assert.match((await readLink(link.slice(0, at))).message, /cut short/);
  }
  for (let at = '#v1.'.length; at < link.length; at++) {
    const changed = link.slice(0, at) + (link[at] === 'a' ? 'b' : 'a') + link.slice(at + 1);
    assert.match((await readLink(changed)).message, /damaged/);
  }
  assert.match((await readLink('#text=r1(x)%2')).message, /damaged/);
});

test('wrapped lines and trailing punctuation do no harm', async () => {
  const link = await makeLink(base, story);
  for (const mailed of [`${link}).`, `${link.slice(0, 50)}\r\n${link.slice(50, 60)}%0A${link.slice(60)}`]) {
    assert.deepEqual(await readLink(mailed), { ok: true, ...story });
  }
});

test('unknown or ill-typed fields are skipped, but the text is needed', async () => {
  assert.deepEqual(await readLink(forge('{"text":"c1","view":1,"step":-1,"later":[]}')), { ok: true, text: 'c1' });
  for (const content of ['{"text":1}', 'null', 'r1(x)'])
    assert.match((await readLink(forge(content))).message, /damaged/);
});

test('a later format and an ordinary fragment are told apart from damage', async () => {
  assert.match((await readLink('#v2.abc.00000000')).message, /newer version/);
  for (const link of [base, `${base}#`, '#verdicts', '']) assert.equal(await readLink(link), undefined);
});

test('the size limit holds in both directions', async () => {
  const text = ' '.repeat(9 * 2 ** 20);
  await assert.rejects(makeLink(base, { text }), /at most 8 MB/);
  assert.match((await readLink(forge(JSON.stringify({ text })))).message, /at most 8 MB/);
});
