import type { ComponentChildren } from 'preact';
import { Scroller } from '../ui/layout';

export interface Point {
  x: number;
  y: number;
}

/** The width of a label in the figures' monospaced type. East Asian characters take about two cells. */
export const labelWidth = (label: string) =>
  7.8 * (label.length + (label.match(/[\u2e80-\uffef]/g)?.length ?? 0) * 0.7);

export const at = ({ x, y }: Point) => `${x.toFixed(1)} ${y.toFixed(1)}`;

/** The point at a distance from `from` in the direction of `to`. */
export function toward(from: Point, to: Point, distance: number): Point {
  const share = distance / (Math.hypot(to.x - from.x, to.y - from.y) || 1);
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

/** A curve with a head at `tip`, which it reaches from the direction of `behind`. */
export function Arrow({ path, tip, behind }: { path: string; tip: Point; behind: Point }) {
  const angle = (Math.atan2(tip.y - behind.y, tip.x - behind.x) * 180) / Math.PI;
  return (
    <>
      <path class="shaft" d={path} />
      <path class="head" d="M1.5 0L-7 4v-8z" transform={`translate(${at(tip)}) rotate(${angle.toFixed(1)})`} />
    </>
  );
}

/** A picture that grows or shrinks a little to fit, and scrolls before it would get too small to read. */
export function Drawing(props: {
  label: string;
  width: number;
  height: number;
  grow?: number;
  children: ComponentChildren;
}) {
  const { label, width, height, grow = 1.15, children } = props;
  return (
    <Scroller label={label}>
      <svg
        class="drawing"
        role="img"
        aria-label={label}
        viewBox={`0 0 ${width} ${height}`}
        style={{ minWidth: `${width * 0.72}px`, maxWidth: `${width * grow}px` }}
      >
        {children}
      </svg>
    </Scroller>
  );
}
