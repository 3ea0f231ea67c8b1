import type { parseArgs } from 'node:util';
import { type Accepted, type Lab, makeLink, type PropertyId, type Result, type ScheduleReport } from '../index.js';
import { checkText } from './check-text.js';
import { manifest, type Source, sourcesOf, UsageError } from './input.js';
import { compareText, runText } from './run-text.js';
import { plain, printDiagnostic, printError, styled } from './terminal.js';

export const ExitStatus = { done: 0, violated: 1, badInput: 2, undecided: 3 } as const;
export type ExitStatus = (typeof ExitStatus)[keyof typeof ExitStatus];

export const options = {
  expression: { type: 'string', short: 'e' },
  json: { type: 'boolean' },
  protocol: { type: 'string' },
  only: { type: 'string', multiple: true },
  require: { type: 'string', multiple: true },
  format: { type: 'string' },
  base: { type: 'string' },
  verbose: { type: 'boolean', short: 'v' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean' },
} as const;

export type Options = ReturnType<typeof parseArgs<{ options: typeof options }>>['values'];

export interface Command {
  name: string;
  summary: string;
  options: string[];
  run(lab: Lab, files: string[], options: Options): Promise<ExitStatus>;
}

/** What a command does with one input. */
interface Job<T> {
  call(input: Uint8Array): Result<T> | Promise<Result<T>>;
  text(report: Accepted<T>): string;
  status?(report: Accepted<T>): ExitStatus;
}

async function perform<T>(source: Source, json: boolean | undefined, job: Job<T>): Promise<ExitStatus> {
  const input = await source.read().catch((error: Error) => printError(`${source.name}: error: ${error.message}`));
  if (!input) return ExitStatus.badInput;
  const result = await job.call(input);
  if (json) {
    console.log(JSON.stringify(result));
  } else {
    for (const diagnostic of result.diagnostics) printDiagnostic(source.name, input, diagnostic);
    if (result.ok) console.log(job.text(result));
  }
  return result.ok ? (job.status?.(result) ?? ExitStatus.done) : ExitStatus.badInput;
}

function performOnOne<T>(files: string[], { expression, json }: Options, job: Job<T>): Promise<ExitStatus> {
  const [source, another] = sourcesOf(files, expression);
  if (!source || another) throw new UsageError('Only check takes several files.');
  return perform(source, json, job);
}

function propertyIds(lab: Lab, lists: string[] | undefined): PropertyId[] | undefined {
  const ids = lists?.flatMap((list) => list.split(',')).map((id) => id.trim().toLowerCase() as PropertyId);
  // The core knows the ids, and suggests the closest.
  const probe = ids && lab.check('c1', { only: ids });
  if (probe && !probe.ok) throw new UsageError(probe.diagnostics[0]?.message);
  return ids;
}

function worst(statuses: ExitStatus[]): ExitStatus {
  return (
    [ExitStatus.badInput, ExitStatus.violated, ExitStatus.undecided].find((each) => statuses.includes(each)) ??
    ExitStatus.done
  );
}

function requirementStatus(report: ScheduleReport, required: PropertyId[] = []): ExitStatus {
  return worst(
    required.map((id) => {
      const verdict = report.properties[id]?.verdict;
      if (verdict === 'holds') return ExitStatus.done;
      return verdict === 'violated' || verdict === 'depends' ? ExitStatus.violated : ExitStatus.undecided;
    }),
  );
}

const check: Command = {
  name: 'check',
  summary: 'Judge a schedule as written, with a reason for each verdict',
  options: ['json', 'only', 'require', 'format', 'verbose'],
  async run(lab, files, { expression, json, format, verbose = false, ...lists }) {
    const required = propertyIds(lab, lists.require);
    const only = propertyIds(lab, lists.only)?.concat(required ?? []);
    const statuses: ExitStatus[] = [];
    for (const source of sourcesOf(files, expression)) {
      if (files.length > 1 && !json)
        console.log(`${statuses.length > 0 ? '\n' : ''}${styled('underline', source.name)}`);
      statuses.push(
        await perform(source, json, {
          call: (input) => lab.check(input, { only, format }),
          text: (report) => checkText(report, lab.catalog(), verbose || only !== undefined),
          status: (report) =>
            worst([report, ...(report.otherSchedules ?? [])].map((each) => requirementStatus(each, required))),
        }),
      );
    }
    return worst(statuses);
  },
};

const run: Command = {
  name: 'run',
  summary: 'Run a schedule under a protocol, step by step',
  options: ['json', 'protocol', 'require', 'verbose'],
  run(lab, files, given) {
    const required = propertyIds(lab, given.require);
    return performOnOne(files, given, {
      call: (input) => lab.run(input, { protocol: given.protocol }),
      text: (report) => runText(report, given.verbose ?? false),
      status: (report) => requirementStatus(report.check, required),
    });
  },
};

const compare: Command = {
  name: 'compare',
  summary: 'Run a schedule under every protocol, side by side',
  options: ['json'],
  run: (lab, files, given) => performOnOne(files, given, { call: (input) => lab.compare(input), text: compareText }),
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
    const base = given.base ?? manifest().homepage;
    if (!base) throw new UsageError('Say where the playground is, as in --base https://example.org/serialab/.');
    if (!URL.canParse(base))
      throw new UsageError(`--base needs a whole address, such as https://example.org/serialab/.`);
    return performOnOne<{ link: string }>(files, given, {
      async call(input) {
        const { protocol } = given;
        const edited =
          protocol === undefined ? undefined : lab.withSetting(input, { name: 'protocol', value: protocol });
        if (edited && !edited.ok) return edited;
        // Nobody wants to send a link to an error message.
        const checked = lab.check(edited?.text ?? input, { only: [] });
        if (!checked.ok) return checked;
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

export const commands = [check, run, compare, sql, link];
