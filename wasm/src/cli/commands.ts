import type { RunResult } from '../index.js';
import { makeLink } from '../link.js';
import { explore } from './explore.js';
import { generate } from './generate.js';
import { baseOf, UsageError } from './input.js';
import { type Command, ExitStatus, performOnOne } from './job.js';
import { labelled } from './labels.js';
import { rates, template, verify } from './protocols.js';
import { propertyIds, requirementStatus } from './require.js';
import { compareLines, runLines } from './run-text.js';
import { scriptLines } from './script-text.js';
import { plain } from './terminal.js';

const run: Command = {
  name: 'run',
  summary: 'Run a schedule under a protocol, or a SQL script on PostgreSQL or MySQL, step by step',
  options: ['json', 'protocol', 'schedule', 'require', 'verbose'],
  async run(lab, files, given) {
    const { verbose = false } = given;
    const required = await propertyIds(given.require);
    return performOnOne<RunResult>(files, given, {
      call(input) {
        const chosen = labelled(lab, input, given.schedule);
        return chosen.ok ? lab.run(input, { protocol: given.protocol, schedule: chosen.schedule }) : chosen;
      },
      text: (report) => (report.statements ? scriptLines(report, verbose) : runLines(report, verbose)),
      status: (report) => requirementStatus(report.check, required),
    });
  },
};

const compare: Command = {
  name: 'compare',
  summary: 'Run a schedule under every protocol, or a SQL script at every level, side by side',
  options: ['json', 'protocol'],
  run: (lab, files, given) =>
    performOnOne(files, given, {
      call: (input) => lab.compare(input, { protocol: given.protocol }),
      text: compareLines,
    }),
};

const sql: Command = {
  name: 'sql',
  summary: 'Write a schedule as SQL, to reproduce it on PostgreSQL or MySQL',
  options: ['json', 'protocol'],
  run: (lab, files, given) =>
    performOnOne(files, given, {
      call: (input) => lab.sql(input, { protocol: given.protocol }),
      text: ({ script }) => plain(script.trimEnd()),
    }),
};

const link: Command = {
  name: 'link',
  summary: 'Make a link that opens the schedule in the playground',
  options: ['json', 'protocol', 'base'],
  run(lab, files, given) {
    const base = baseOf(given.base);
    if (!base) throw new UsageError('Say where the playground is, as in --base https://example.org/serialab/.');
    return performOnOne<{ link: string }>(files, given, {
      async call(input) {
        const { protocol } = given;
        const edited =
          protocol === undefined ? undefined : lab.withSetting(input, { name: 'protocol', value: protocol });
        if (edited && !edited.ok) return edited;
        // Nobody wants to send a link to an error message.
        const checked = lab.check(edited?.text ?? input, { only: [] });
        const outline = lab.outline(edited?.text ?? input);
        for (const read of outline.ok && outline.script ? [checked] : [lab.listing(edited?.text ?? input), checked]) {
          if (!read.ok) return read;
        }
        const text = edited?.text ?? new TextDecoder().decode(input);
        const address = await makeLink(base, { text }).catch((error: Error) =>
          Promise.reject(new UsageError(error.message)),
        );
        return { ok: true, diagnostics: [], link: address };
      },
      text: (report) => plain(report.link),
    });
  },
};

const render: Command = {
  name: 'render',
  summary: 'Draw a timeline, a graph or a protocol’s tables, or write a report',
  options: [
    'to',
    'figure',
    'graph',
    'step',
    'schedule',
    'protocol',
    'as-written',
    'no-caption',
    'format',
    'initial',
    'base',
  ],
  run: async (lab, files, given) => (await import('./render.js')).render(lab, files, given),
};

const serve: Command = {
  name: 'serve',
  summary: 'Serve the playground on this computer, and open it in a browser',
  options: ['port', 'no-open'],
  async run(_lab, files, given) {
    if (files.length > 0 || given.expression !== undefined)
      throw new UsageError('serve takes no schedule. Drop the file on the playground, or paste its text there.');
    await (await import('./serve.js')).servePlayground(given.port, !given['no-open']);
    return ExitStatus.done;
  },
};

export const commands = [run, compare, explore, verify, rates, template, generate, sql, render, link, serve];
