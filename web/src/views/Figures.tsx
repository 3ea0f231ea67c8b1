import { type ComponentChildren, createContext } from 'preact';
import { useContext, useMemo } from 'preact/hooks';
import type { Graph, ScheduleReport, Step } from 'serialab';
import { GraphFigure } from '../figures/GraphFigure';
import { cycleEdges } from '../figures/ring';
import { type DrawTimeline, type Moment, stillTimeline } from '../figures/Timeline';
import { Switch } from '../ui/layout';
import { count } from '../ui/text';

export function momentOf({ txn, kind, text, position, source, value }: Step): Moment {
  const note = source ? `from ${source}` : undefined;
  return { txn, kind, position, label: text, note: value === undefined || text.includes('=') ? note : `= ${value}` };
}

/** The first has the headline's cycle. Links hold the ids, so they stay. */
export const graphsOf = (report: ScheduleReport) =>
  [
    { short: 'Dependency', name: 'Dependency graph', graph: report.dependencyGraph },
    { short: 'Precedence', name: 'Precedence graph', graph: report.precedenceGraph },
    { short: 'Multiversion', name: 'Multiversion serialization graph', graph: report.mvsg?.graph },
  ].flatMap(({ graph, ...names }) => (graph?.nodes.length ? [{ graph, id: names.short.toLowerCase(), ...names }] : []));

/** The graph with this id, or the first where the report has no such graph. */
export function graphOf(report: ScheduleReport, id?: string) {
  const graphs = graphsOf(report);
  return graphs.find((graph) => graph.id === id) ?? graphs[0];
}

interface GraphChoice {
  graph?: string;
  onChoose(graph?: string): void;
}

const GraphContext = createContext<GraphChoice>({ onChoose() {} });

/** The choice of graph is the page's, since it goes into links. `onChoose` is kept while `graph` stays. */
export function GraphScope({ graph, onChoose, children }: GraphChoice & { children: ComponentChildren }) {
  return (
    <GraphContext.Provider value={useMemo(() => ({ graph, onChoose }), [graph])}>{children}</GraphContext.Provider>
  );
}

/** For each edge of the cycle, its step in either transaction. A reason may also name a third's, such as a source. */
export function cycleArrows({ steps }: ScheduleReport, graph?: Graph) {
  return (graph ? cycleEdges(graph) : []).map(({ from, to, reasons }) =>
    [from, to].flatMap(
      (end) => steps.find(({ txn, position }) => txn === end && reasons[0]?.steps.includes(position))?.position ?? [],
    ),
  );
}

interface Props {
  report: ScheduleReport;
  only?: 'timeline' | 'graph';
  timeline?: DrawTimeline;
}

/** The timeline, and beside it the graph whose cycle it marks. */
export function Figures({ report, only, timeline = stillTimeline }: Props) {
  const { graph, onChoose } = useContext(GraphContext);
  const graphs = graphsOf(report);
  const shown = graphOf(report, graph);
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
          {timeline({ moments: report.steps.map(momentOf), arrows: cycleArrows(report, shown?.graph) })}
        </figure>
      )}
      {shown && only !== 'timeline' && (
        <figure>
          <figcaption>
            {graphs.length === 1 ? shown.name : 'Graph'}
            {graphs.length > 1 && (
              <Switch
                label="Graph"
                choices={graphs.map(({ short }) => short)}
                chosen={graphs.findIndex(({ id }) => id === shown.id)}
                onChoose={(index) => onChoose(graphs[index]?.id)}
              />
            )}
          </figcaption>
          <GraphFigure graph={shown.graph} name={shown.name} />
        </figure>
      )}
    </div>
  );
}
