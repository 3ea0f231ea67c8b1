import type { ComponentChildren } from 'preact';
import type { Verdict } from 'serialab';
import { Mark } from '../ui/Icon';
import { classes, Prose } from '../ui/text';

interface Props {
  /** What it is about: the schedule as written, or a protocol's run. */
  subject: ComponentChildren;
  title: string;
  verdict?: Verdict;
  children?: ComponentChildren;
}

const longTitle = 48;

export const Headline = ({ subject, title, verdict, children }: Props) => (
  <header class={classes('headline', title.length > longTitle && 'long')}>
    <p class="eyebrow">{subject}</p>
    <h2 aria-live="polite" aria-atomic="true">
      {verdict && <Mark verdict={verdict} />}
      <span>
        <Prose text={title} />
      </span>
    </h2>
    {children}
  </header>
);
