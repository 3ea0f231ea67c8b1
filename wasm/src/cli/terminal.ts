import { styleText } from 'node:util';
import type { Diagnostic, Verdict } from '../index.js';
import { type Pieces, stretchOf } from '../pieces.js';

type Style = Extract<Parameters<typeof styleText>[0], string>;

/** Users' text must not be able to move the cursor, change colours or reverse the line. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it is there to find.
const controls = /[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

export const plain = (text: string) => text.replace(controls, '\ufffd');

/** Nor may a name or a key start a line of its own, which could pass for a verdict. */
export const oneLine = (text: string) => plain(text).replace(/[\n\t]/g, ' ');

/** The same value when parsed. JSON.stringify leaves the controls beyond ASCII as they are. */
export const jsonText = (value: unknown) =>
  JSON.stringify(value).replace(controls, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`);

const hasColours = () => process.stdout.isTTY && process.stdout.hasColors();

export const styled = (style: Style | Style[], text: string) =>
  hasColours() ? styleText(style, plain(text)) : plain(text);

export const heading = (text: string) => `\n${styled('bold', text)}`;

/** Lines of output, nested at will. A part that is absent or empty takes no line. */
export type Lines = string | false | undefined | Lines[];

export const textOf = (lines: Lines): string =>
  Array.isArray(lines) ? lines.map(textOf).filter(Boolean).join('\n') : lines || '';

/** A heading and its lines, or nothing if there are none. */
export function section(title: string, lines: Lines): Lines {
  const text = textOf(lines);
  return text && [heading(title), text];
}

const marks: Record<Verdict, [string, Style]> = {
  holds: ['yes', 'green'],
  violated: ['no', 'red'],
  depends: ['depends', 'yellow'],
  unknown: ['unknown', 'yellow'],
  'not-applicable': ['n/a', 'dim'],
};

export const verdictWidth = 7;
export const verdictStyle = (verdict: Verdict) => marks[verdict][1];
export const verdictWord = (verdict: Verdict) => marks[verdict][0];
export const verdictMark = (verdict: Verdict) =>
  styled(verdictStyle(verdict), verdictWord(verdict).padEnd(verdictWidth));

/** Breaks text into lines that fit the terminal after an indent. The caller indents the first line. */
export function wrap(text: string, indent = 0): string {
  const width = Math.max(30, (process.stdout.columns || 110) - indent);
  const lines = [''];
  for (const word of oneLine(text).split(' ')) {
    const last = lines.at(-1) ?? '';
    if (last && last.length + 1 + word.length > width) lines.push(word);
    else lines[lines.length - 1] = last ? `${last} ${word}` : word;
  }
  return lines.join(`\n${' '.repeat(indent)}`);
}

export const indented = (text: string, indent = 2) => ' '.repeat(indent) + wrap(text, indent);

/** Indented, and never wrapped. */
export const block = (text: string) => text.split('\n').map((line) => `  ${plain(line)}`);

/** Aligned columns, of which the last wraps. */
export function table(rows: string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [i, cell] of row.entries()) widths[i] = Math.max(widths[i] ?? 0, cell.length);
  }
  return rows.map((row) => {
    const cells = row.slice(0, -1).map((cell, i) => oneLine(cell).padEnd(widths[i] ?? 0));
    const start = ['', ...cells, ''].join('  ');
    return (start + wrap(row.at(-1) ?? '', start.length)).trimEnd();
  });
}

export const printError = (text: string) => void process.stderr.write(`${plain(text)}\n`);

function byteAt(input: Pieces, utf16Offset: number): number {
  let [at, units] = [0, 0];
  while (at < input.length) {
    const piece = stretchOf(input, at, at + 2 ** 20);
    for (let i = 0; i < piece.length; i++, at++) {
      const byte = piece[i] as number;
      if ((byte & 0xc0) === 0x80) continue;
      if (units >= utf16Offset) return at;
      units += byte >= 0xf0 ? 2 : 1;
    }
  }
  return at;
}

/** The characters of a line around a place that is given in UTF-16 units. The input may be too long for one string. */
function around(input: Pieces, from: number): [string, string] {
  const shownEachWay = 50;
  const at = byteAt(input, from);
  const lines = (begin: number, end: number) => new TextDecoder().decode(stretchOf(input, begin, end)).split(/[\r\n]/);
  const before = [...(lines(Math.max(0, at - 8 * shownEachWay), at).at(-1) ?? '')];
  const after = [...(lines(at, at + 8 * shownEachWay)[0] ?? '')];
  return [before.slice(-shownEachWay).join(''), after.slice(0, shownEachWay).join('')];
}

/** With the place marked in its line, as compilers show it. */
export function printDiagnostic(name: string, input: Pieces, diagnostic: Diagnostic) {
  const { line, column, severity, message, from, to } = diagnostic;
  printError(oneLine(`${name}${to === 0 ? '' : `:${line}:${column}`}: ${severity}: ${message}`));
  if (to === 0 || severity !== 'error') return;
  const [before, after] = around(input, from);
  printError(`  ${oneLine(before + after)}\n  ${' '.repeat([...before].length)}^`);
}
