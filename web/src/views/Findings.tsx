import type { CheckReport, Verdict } from 'serialab';
import { Mark, verdictWords } from '../ui/Icon';
import { Section, useFirst } from '../ui/layout';
import { Prose } from '../ui/text';

export function Findings({ findings }: { findings: { id: string; name: string; verdict: Verdict; reason: string }[] }) {
  return (
    <ul class="lines">
      {findings.map(({ id, name, verdict, reason }) => (
        <li key={id} class="marked-line">
          <Mark verdict={verdict} />
          <span>
            <b>
              {name}: {verdictWords[verdict]}.
            </b>{' '}
            <Prose text={reason} />
          </span>
        </li>
      ))}
    </ul>
  );
}

export function Comparisons({ comparisons = [] }: Pick<CheckReport, 'comparisons'>) {
  const [shown, more] = useFirst(comparisons, 6);
  return (
    <>
      {shown.map(({ first, second, equivalences }, index) => (
        <Section key={index} title={`${first} and ${second} compared`}>
          <Findings findings={equivalences} />
        </Section>
      ))}
      {more}
    </>
  );
}
