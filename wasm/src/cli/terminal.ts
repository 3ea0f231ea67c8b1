import { styleText } from 'node:util';
import type { Diagnostic, Verdict } from '../index.js';

type Style = Extract<Parameters<typeof styleText>[0], string>;

/** Users' text must not be able to move the cursor, change colours or reverse the line. */
export function plain(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');
}

const hasColours = () => process.stdout.isTTY && process.stdout.hasColors();

export const styled = (style: Style | Style[], text: string) =>
  hasColours() ? styleText(style, plain(text)) : plain(text);

export const heading = (text: string) => `\n${styled('bold', text)}`;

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
  for (const word of plain(text).split(' ')) {
    const last = lines.at(-1) ?? '';
    if (last && last.length + 1 + word.length > width) lines.push(word);
    else lines[lines.length - 1] = last ? `${last} ${word}` : word;
  }
  return lines.join(`\n${' '.repeat(indent)}`);
}

export const indented = (text: string, indent = 2) => ' '.repeat(indent) + wrap(text, indent);

/** Aligned columns, of which the last wraps. */
export function table(rows: string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [i, cell] of row.entries()) widths[i] = Math.max(widths[i] ?? 0, cell.length);
  }
  return rows.map((row) => {
    const start = `  ${row
      .slice(0, -1)
      .map((cell, i) => `${plain(cell).padEnd(widths[i] ?? 0)}  `)
      .join('')}`;
    return (start + wrap(row.at(-1) ?? '', start.length)).trimEnd();
  });
}

export const printError = (text: string) => console.error(plain(text));

/** With the place marked in its line, as compilers show it. */
export function printDiagnostic(name: string, input: Uint8Array, { line, column, severity, message, to }: Diagnostic) {
  if (to === 0) return printError(`${name}: ${severity}: ${message}`);
  printError(`${name}:${line}:${column}: ${severity}: ${message}`);
  if (severity !== 'error') return;
  const source = new TextDecoder().decode(input).split(/\r\n?|\n/, line)[line - 1] ?? '';
  const first = Math.max(0, column - 50);
  const shown = [...source]
    .slice(first, first + 100)
    .join('')
    .replaceAll('\t', ' ');
  printError(`  ${shown}\n  ${' '.repeat(column - 1 - first)}^`);
}
