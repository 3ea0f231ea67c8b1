import { useState } from 'preact/hooks';
import type { ScheduleReport, Step } from 'serialab';
import { cycleEdges, GraphFigure } from '../figures/GraphFigure';
import { type Moment, Timeline } from '../figures/Timeline';
import { Switch } from '../ui/layout';
import { count } from '../ui/text';

function moment({ txn, kind, text, position, source, value }: Step): Moment {
  const note = source ? `from ${source}` : undefined;
  return { txn, kind, position, label: text, note: value === undefined || text.includes('=') ? note : `= ${value}` };
}

/** The timeline, and beside it the graph whose cycle it marks. */
export function Figures({ report, only }: { report: ScheduleReport; only?: 'timeline' | 'graph' }) {
  const [wanted, setWanted] = useState(0);
  const graphs = [
    { short: 'Precedence', name: 'Precedence graph', graph: report.precedenceGraph },
    { short: 'Multiversion', name: 'Multiversion serialization graph', graph: report.mvsg?.graph },
  ].flatMap(({ graph, ...names }) => (graph?.nodes.length ? [{ graph, ...names }] : []));
  const chosen = Math.min(wanted, graphs.length - 1);
  const shown = graphs[chosen];
  const arrows = shown ? cycleEdges(shown.graph).map(({ reasons }) => reasons[0]?.steps ?? []) : [];
  if (report.steps.length === 0) return null;
  return (
    <div class="figures card">
      {(only !== 'graph' || !shown) && (
        <figure>
          <figcaption>
            Timeline
            {report.stepCount > report.steps.length &&
              `: the first ${count(report.steps.length)} of ${count(report.stepCount)} steps`}
          </figcaption>
          <Timeline moments={report.steps.map(moment)} arrows={arrows} />
          {arrows.some((steps) => steps.length > 1) && (
            <p class="hint">The arrows join the steps that make the cycle.</p>
          )}
        </figure>
      )}
      {shown && only !== 'timeline' && (
        <figure>
          <figcaption>
            {graphs.length === 1 ? shown.name : 'Graph'}
            {graphs.length > 1 && (
              <Switch label="Graph" choices={graphs.map(({ short }) => short)} chosen={chosen} onChoose={setWanted} />
            )}
          </figcaption>
          <GraphFigure graph={shown.graph} name={shown.name} />
        </figure>
      )}
    </div>
  );
}
