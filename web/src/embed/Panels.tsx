// The parts of a result from which an author chooses. Under a protocol they are about the history that results.
import type { CheckReport, RunReport, ScheduleReport } from 'serialab';
import { Section, Switch } from '../ui/layout';
import { lazy } from '../ui/lazy';
import { Anomalies } from '../views/Anomalies';
import { Figures } from '../views/Figures';
import { Comparisons, Findings } from '../views/Findings';
import { Headline } from '../views/Headline';
import { Outcomes, RunHeadline } from '../views/Outcome';
import { Reason } from '../views/Reason';
import { type Playback, Trace } from '../views/Trace';
import { Verdicts } from '../views/Verdicts';

const CertificateView = lazy(async () => (await import('../views/CvRules')).CertificateView);
const ClassPicture = lazy(async () => (await import('../figures/ClassPicture')).ClassPicture);
const SwapsView = lazy(async () => (await import('../views/SwapsView')).SwapsView);

export const panelNames = [
  ...['schedule', 'headline', 'trace', 'outcome', 'timeline', 'graph', 'comparisons'],
  ...['locks', 'order', 'verdicts', 'anomalies', 'classes', 'swaps'],
];

export interface Choice {
  /** Undefined for the usual ones. */
  panels?: string[];
  /** The verdicts to list; all, if it is empty. */
  properties: string[];
}

function withOnly(report: ScheduleReport, ids: string[]): ScheduleReport {
  if (ids.length === 0) return report;
  return {
    ...report,
    properties: Object.fromEntries(Object.entries(report.properties).filter(([id]) => ids.includes(id))),
    puzzles: report.puzzles.filter(({ properties }) => properties.every((id) => ids.includes(id))),
  };
}

const orderTitles = { found: 'An order that works', proposed: 'The proposed order', protocol: 'The protocol’s order' };

function HistoryPanels({ report, panels, properties }: { report: CheckReport } & Required<Choice>) {
  const has = (panel: string) => panels.includes(panel);
  const figures = (['timeline', 'graph'] as const).filter(has);
  const { certificate, lockRules, swaps } = report;
  return (
    <>
      {figures.length > 0 && <Figures report={report} only={figures.length === 1 ? figures[0] : undefined} />}
      {has('comparisons') && <Comparisons comparisons={report.comparisons} />}
      {has('locks') && !!lockRules?.length && (
        <Section title="The lock steps">
          <Findings findings={lockRules} />
        </Section>
      )}
      {has('order') && certificate && (
        <Section title={orderTitles[certificate.origin]}>
          <CertificateView certificate={certificate} />
        </Section>
      )}
      {has('verdicts') && <Verdicts report={withOnly(report, properties)} title="Verdicts" />}
      {has('anomalies') && <Anomalies report={report} />}
      {has('classes') && (
        <Section title="Nested classes">
          <ClassPicture properties={withOnly(report, properties).properties} />
        </Section>
      )}
      {has('swaps') && swaps && <SwapsView swaps={swaps} steps={report.steps} />}
    </>
  );
}

interface CheckProps extends Choice {
  report: CheckReport;
  /** Which of several labelled schedules is shown. */
  chosen: number;
  onChoose(index: number): void;
}

export function CheckPanels({ report, chosen, onChoose, panels: given, properties }: CheckProps) {
  const schedules = [report, ...(report.otherSchedules ?? [])];
  const shown = schedules[chosen] ?? report;
  const usual = ['headline', 'timeline', 'graph', 'comparisons', 'locks', 'verdicts'];
  const panels = given ?? (shown.certificate?.origin === 'proposed' ? [...usual, 'order'] : usual);
  const labels = schedules.map(({ label }, index) => label ?? `Schedule ${index + 1}`);
  return (
    <div data-subject="written">
      {schedules.length > 1 && (
        <Switch label="Schedule" choices={labels} chosen={schedules.indexOf(shown)} onChoose={onChoose} />
      )}
      {panels.includes('headline') && shown.headline && (
        <Headline subject="As written" title={shown.headline.title} verdict={shown.headline.verdict}>
          <Reason report={shown} />
        </Headline>
      )}
      <HistoryPanels report={{ ...shown, comparisons: report.comparisons }} panels={panels} properties={properties} />
    </div>
  );
}

export function RunPanels({
  report,
  panels: given,
  properties,
  ...playback
}: { report: RunReport } & Choice & Playback) {
  const panels = given ?? ['headline', 'trace', 'outcome', 'verdicts'];
  return (
    <div data-subject="result">
      {panels.includes('headline') && <RunHeadline report={report} />}
      {panels.includes('trace') && <Trace report={report} {...playback} />}
      {panels.includes('outcome') && <Outcomes report={report} />}
      <HistoryPanels report={report.check} panels={panels} properties={properties} />
    </div>
  );
}
