import { Headline } from './Headline';

export const Blank = () => (
  <Headline subject="Nothing to check yet" title="Type a schedule">
    <p class="reason">
      Try <code>r1(x) w2(x) c2 w1(x) c1</code>, paste one from your slides, or open an example.
    </p>
  </Headline>
);
