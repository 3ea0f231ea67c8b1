// A schedule as a table, with a column for each transaction and a row for each statement.
import type { Listing } from 'serialab';
import { latexMath } from './latex';

function cellsOf({ transactions, statements }: Listing, write: (text: string) => string): string[][] {
  const rows = [
    transactions.map(write),
    ...statements.map(({ txn, text }) => transactions.map((column) => (column === txn ? write(text) : ''))),
  ];
  const widths = transactions.map((_, column) => Math.max(3, ...rows.map((row) => row[column]?.length ?? 0)));
  return rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)));
}

export function markdownTable(listing: Listing): string {
  // Only where Markdown would take part of a statement for markup.
  const [head = [], ...body] = cellsOf(listing, (text) => (/[*_<[]/.test(text) ? `\`${text}\`` : text));
  return [head, head.map(({ length }) => '-'.repeat(length)), ...body]
    .map((row) => `| ${row.join(' | ')} |\n`)
    .join('');
}

export function latexTable(listing: Listing): string {
  const [head, ...body] = cellsOf(listing, latexMath).map((row) => `${row.join(' & ')} \\\\`);
  const columns = listing.transactions.map(() => 'l').join('|');
  return [`\\begin{tabular}{${columns}}`, head, '\\hline', ...body, '\\end{tabular}\n'].join('\n');
}
