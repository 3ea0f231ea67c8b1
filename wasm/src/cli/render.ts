// `serialab render`: asks the core what the page would ask it, and hands the answer to the page's drawing code.
import { refusal } from '../call.js';
import type { Lab, Result } from '../index.js';
import { makeLink } from '../link.js';
import { type Pieces, stretchOf } from '../pieces.js';
import { coresOf } from '../recorded.js';
import * as drawing from './drawing.js';
import { baseOf, sourcesOf, UsageError } from './input.js';
import { type ExitStatus, formatIn, type Options, onlyForHistories, perform } from './job.js';
import { labelled } from './labels.js';

const choices = {
  to: ['svg', 'png', 'tikz', 'mermaid', 'graphviz', 'markdown', 'html'],
  figure: ['timeline', 'graph', 'waits-for', 'tables', 'requests'],
  graph: ['precedence', 'multiversion', 'dependency'],
};

function requireConsistent(given: Options) {
  const { to, figure, graph, step, protocol } = given;
  if (!to) throw new UsageError(`Say what to write, with --to: ${choices.to.join(', ')}.`);
  for (const name of ['to', 'figure', 'graph'] as const) {
    const word = given[name];
    if (word && !choices[name].includes(word))
      throw new UsageError(`--${name} does not take “${word}”. It takes: ${choices[name].join(', ')}.`);
  }
  const isReport = !figure && (to === 'html' || to === 'markdown');
  const faults = [
    step && !/^\d+$/.test(step) && `--step needs a whole number, not “${step}”.`,
    step && figure === 'graph' && '--step does not apply to --figure graph, which is of the whole history.',
    graph && figure && figure !== 'timeline' && figure !== 'graph' && `--graph does not apply to --figure ${figure}.`,
    protocol && given['as-written'] && 'Give --protocol or --as-written, not both.',
    given.base && !isReport && '--base applies to a report, and a figure has no link.',
    given['no-caption'] && isReport && '--no-caption applies to a figure, and not to a report.',
    to === 'png' && process.stdout.isTTY && 'A PNG is not for a terminal. Send it to a file, as in > figure.png.',
  ];
  const fault = faults.find(Boolean);
  if (fault) throw new UsageError(fault);
}

/** Of a recorded history, it is the core of its violation that is drawn. */
function scheduleIn(
  lab: Lab,
  input: Pieces,
  format: string,
  initial?: string,
): Result<Pick<drawing.Shown, 'text' | 'violation'>> {
  if (format === 'schedule') {
    const read = lab.outline(stretchOf(input));
    if (read.ok && initial) return onlyForHistories('initial');
    return read.ok ? { ok: true, diagnostics: [], text: new TextDecoder().decode(stretchOf(input)) } : read;
  }
  const checked = lab.check(input, { format, initial, orders: false });
  if (!checked.ok) return checked;
  const cores = coresOf(checked.recorded);
  const core = cores.find(({ schedule }) => schedule);
  if (core?.schedule)
    return { ok: true, diagnostics: checked.diagnostics, text: core.schedule, violation: { core, history: checked } };
  const why = cores.length > 0 ? 'The core of this one is too large' : 'None is found in this one';
  return refusal(`Of a recorded history, only a violation is drawn. ${why}.`);
}

/** `source` is the text as it came, in which an error has its place. */
function shownIn(
  lab: Lab,
  source: string | Uint8Array,
  text: string,
  given: Options,
): Result<drawing.Shown & { schedule: number }> {
  const { protocol, graph, schedule: label } = given;
  const outline = lab.outline(source);
  if (!outline.ok) return outline;
  if (outline.script && given['as-written'])
    return refusal('A SQL script has only a run, so --as-written does not apply.');
  const chosen = labelled(lab, source, label);
  if (!chosen.ok) return chosen;
  const { schedule = 0 } = chosen;
  const common = { ok: true as const, text, graph, schedule, title: outline.title };
  if (given['as-written'] || !(protocol || outline.protocol || outline.script)) {
    const checked = lab.check(source);
    if (!checked.ok) return checked;
    if (given.step) return refusal('--step applies to a run. Choose a protocol.');
    const { diagnostics, comparisons, otherSchedules } = checked;
    return { ...common, diagnostics, comparisons, report: otherSchedules?.[schedule - 1] ?? checked };
  }
  const run = lab.run(source, { protocol, schedule: chosen.schedule });
  if (!run.ok) return run;
  const pictured = run.statements && lab.run(source, { protocol, pictures: true });
  if (pictured?.ok) run.pictures = pictured.pictures;
  const step = given.step ? Number(given.step) : undefined;
  if (step && step > run.eventCount) return refusal(`--step takes 0 to ${run.eventCount}, the events of this run.`);
  // A report's text must give the same run by itself.
  const edited = protocol && lab.withSetting(source, { name: 'protocol', value: protocol });
  if (edited && !edited.ok) return edited;
  return {
    ...common,
    ...(edited && { text: edited.text }),
    diagnostics: run.diagnostics,
    run,
    report: run.check,
    step,
  };
}

async function drawn(shown: drawing.Shown, { to = '', figure, 'no-caption': isBare }: Options) {
  if (shown.graph) drawing.requireGraph(shown.report, shown.graph);
  if (to !== 'png') return drawing.render(shown, to, { figure, isBare });
  return (await import('./png.js')).painted(drawing.renderForPainting(shown, { figure, isBare }));
}

export function render(lab: Lab, files: string[], given: Options): Promise<ExitStatus> {
  requireConsistent(given);
  const base = baseOf(given.base);
  const [source, another] = sourcesOf(files, given.expression);
  if (!source || another) throw new UsageError('Only check takes several files.');
  return perform<{ content: string | Uint8Array }>(source, false, {
    async call(input) {
      const format = formatIn(source, input, given.format);
      const read = scheduleIn(lab, input, format, given.initial);
      if (!read.ok) return read;
      const shown = shownIn(lab, format === 'schedule' ? stretchOf(input) : read.text, read.text, given);
      if (!shown.ok) return shown;
      const { text, run, step, graph, schedule } = shown;
      const state = { text, view: run ? 'run' : 'check', step, graph, schedule: schedule || undefined };
      // A text that is too long for a link still has its report.
      const link = base && (await makeLink(base, state).catch(() => undefined));
      try {
        const { diagnostics } = format === 'schedule' ? shown : read;
        return { ok: true, diagnostics, content: await drawn({ ...shown, link, violation: read.violation }, given) };
      } catch (error) {
        if (error instanceof drawing.ExportError) return refusal(error.message);
        throw error;
      }
    },
    content: ({ content }) => content,
  });
}
