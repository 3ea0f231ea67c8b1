import { refusal } from '../call.js';
import { isBlank } from '../formats.js';
import type { Core, PropertyId } from '../index.js';
import { makeLink } from '../link.js';
import { stretchOf } from '../pieces.js';
import { coresOf } from '../recorded.js';
import { checkLines } from './check-text.js';
import { withEarlyVerdicts } from './early-verdicts.js';
import { adviceOnOptions, elleOptions } from './elle.js';
import { baseOf, sourcesOf, UsageError } from './input.js';
import { formatIn, numbers, type Options, onlyForHistories, perform } from './job.js';
import { catalog, loadLab } from './modules.js';
import { type OutputFile, outputFile, print } from './output.js';
import { coreLines, type Saved } from './recorded-text.js';
import { propertyIds, requirementStatus, worst } from './require.js';
import { type Outcome, summaryLines } from './summary.js';
import { type Lines, oneLine, printError, styled, textOf } from './terminal.js';

const historyOptions = ['sessions', 'no-sessions', 'initial', 'width', 'core', 'base'] as const;

/** Prefers one that fails a requirement. One with no history file is a read that nothing explains, and is a schedule. */
function saveCore(
  cores: Core[],
  { path, write }: OutputFile,
  given: Options,
  required: PropertyId[] = [],
): Saved | undefined {
  const core =
    cores.find(({ level }) => required.includes(level)) ??
    cores.find(({ violates }) => violates.some((id) => required.includes(id))) ??
    cores[0];
  const text = core?.file?.text ?? core?.schedule;
  if (!core || text === undefined) {
    printError(oneLine(`serialab: There is no core of a violation to save, so ${path} is not written.`));
    return undefined;
  }
  write(text);
  const options = (['initial', 'sessions', 'no-sessions'] as const).filter((name) => given[name]);
  return { core, path, options: options.map((name) => `--${name}`) };
}

async function offerCore(
  core: Core,
  isFirst: boolean,
  explains: boolean,
  base?: string,
  saved?: Saved,
): Promise<Lines> {
  const link = base && core.schedule && (await makeLink(base, { text: core.schedule }));
  return coreLines(core, link, saved, { isFirst, explains });
}

function requireConsistent(files: string[], given: Options) {
  const advice = adviceOnOptions(given);
  if (advice) throw new UsageError(advice);
  if (given.sessions && given['no-sessions']) throw new UsageError('Give --sessions or --no-sessions, not both.');
  if (given.core && files.length > 1) throw new UsageError('--core takes one history at a time.');
  if (given.force && !given.core) throw new UsageError('--force applies only to the file of --core.');
  if (given.base && given.json) throw new UsageError('--base does not apply with --json, which has no link.');
}

/** Unlike the other commands, it chooses a module for each file. */
export const check = {
  name: 'check',
  summary: 'Judge a schedule as written, or a recorded history, with a reason for each verdict',
  options: [
    'json',
    'only',
    'require',
    'format',
    'verbose',
    'force',
    'budget',
    'statistics',
    ...historyOptions,
    ...elleOptions,
  ],
  async run(files: string[], given: Options) {
    const { json = false, verbose = false, initial, width, statistics } = given;
    const { budget } = numbers(given, ['budget']);
    requireConsistent(files, given);
    const base = baseOf(given.base);
    const output = given.core ? outputFile('core', given.core, files, given.force) : undefined;
    const sessions = given['no-sessions'] ? false : given.sessions;
    const historyOption = historyOptions.find((option) => given[option]);
    const required = await propertyIds(given.require);
    const chosen = (await propertyIds(given.only))?.concat(required ?? []);
    const outcomes: Outcome[] = [];
    for (const source of sourcesOf(files, given.expression)) {
      if (files.length > 1 && !json)
        print(`${outcomes.length > 0 ? '\n' : ''}${styled('underline', oneLine(source.name))}`);
      let offered: Lines = [];
      let verdicts: Outcome['verdicts'];
      const status = await perform(source, json, {
        async call(input) {
          if (isBlank(stretchOf(input, 0, 256)))
            return refusal('It is empty, so there is no schedule or history to check.');
          const format = formatIn(source, input, given.format);
          const lab = await loadLab(format === 'schedule' ? 'core' : 'histories');
          if (format === 'schedule' && historyOption) {
            // A history that is not known as one, such as one in UTF-16, has a better message.
            const read = lab.check(input, { only: [] });
            return read.ok ? onlyForHistories(historyOption) : read;
          }
          // Each level of a history may be a long search, and a schedule's come at once.
          const only = chosen ?? (format === 'schedule' || json || verbose || output ? undefined : required);
          const options = { only, format, initial, width, sessions, budget, statistics, orders: json };
          const result =
            json || format === 'schedule'
              ? lab.check(input, options)
              : withEarlyVerdicts(input.length, (listeners) => lab.check(input, { ...options, ...listeners }));
          if (!result.ok) return result;
          verdicts = [result, ...(result.otherSchedules ?? [])].map(({ properties }) => properties);
          const cores = coresOf(result.recorded);
          const saved = output && saveCore(cores, output, given, required);
          const explains = (i: number) => i > 0 || !result.headline;
          if (!json)
            offered = await Promise.all(cores.map((core, i) => offerCore(core, i === 0, explains(i), base, saved)));
          return result;
        },
        text: (report) => [checkLines(report, catalog(), verbose || chosen !== undefined), offered],
        status: (report) =>
          worst([report, ...(report.otherSchedules ?? [])].map((each) => requirementStatus(each, required))),
      });
      outcomes.push({ name: source.name, status, verdicts });
    }
    if (outcomes.length > 1 && !json) print(textOf(summaryLines(outcomes, chosen ?? required)));
    return worst(outcomes.map(({ status }) => status));
  },
};
