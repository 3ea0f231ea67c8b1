import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { classes, colourCount } from '../ui/text';

interface Line {
  name: string;
  /** Chooses its colour and its dashes. */
  look: number;
  values: number[];
}

const height = 300;
const margin = { left: 46, right: 16, top: 10, bottom: 44 };

// Neighbours differ in their dashes too, for those who cannot tell the colours apart.
const classOf = (look: number) => classes('series', `t${(look + 1) % colourCount}`, `dashes${look % 3}`);

export const Swatch = ({ look }: { look: number }) => (
  <svg class={classOf(look)} width="26" height="8" aria-hidden="true">
    <path d="M0 4h26" />
  </svg>
);

/** Round numbers from 0 up to at least `most`. */
function scaleFor(most: number): number[] {
  const power = 10 ** Math.floor(Math.log10(Math.max(most / 5, 1)));
  const step = power * ([1, 2, 5].find((factor) => 5 * factor * power >= most) ?? 10);
  return Array.from({ length: Math.max(Math.ceil(most / step), 1) + 1 }, (_, i) => i * step);
}

/** The ticks are evenly spaced. It is drawn at its real size, so that its type is as large on a phone. */
export function LineChart(props: { label: string; axis: string; ticks: number[]; unit: string; lines: Line[] }) {
  const { label, axis, ticks, unit, lines } = props;
  const box = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(300);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry && setWidth(entry.contentRect.width));
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);

  const scale = scaleFor(unit === '%' ? 100 : Math.max(0, ...lines.flatMap((line) => line.values)));
  const bottom = height - margin.bottom;
  const x = (index: number) => margin.left + (index * (width - margin.left - margin.right)) / (ticks.length - 1);
  const y = (value: number) => bottom - (value * (bottom - margin.top)) / (scale.at(-1) ?? 1);
  return (
    <div ref={box}>
      <svg class="chart" width="100%" height={height} role="img" aria-label={label}>
        {scale.map((value) => (
          <g key={value}>
            <path class="grid" d={`M${margin.left} ${y(value)}H${width - margin.right}`} />
            <text x={margin.left - 7} y={y(value) + 4} text-anchor="end">
              {value.toLocaleString('en', { notation: 'compact' }) + unit}
            </text>
          </g>
        ))}
        {ticks.map((tick, index) => (
          <text key={tick} x={x(index)} y={bottom + 19} text-anchor="middle">
            {tick}
          </text>
        ))}
        <text x={x((ticks.length - 1) / 2)} y={height - 4} text-anchor="middle">
          {axis}
        </text>
        {lines.map(({ name, look, values }) => (
          <g key={name} class={classOf(look)}>
            <path d={`M${values.map((value, index) => `${x(index)} ${y(value)}`).join('L')}`} />
            {values.map((value, index) => (
              <circle key={index} cx={x(index)} cy={y(value)} r="3.5">
                <title>{`${name}: ${value}${unit}`}</title>
              </circle>
            ))}
          </g>
        ))}
      </svg>
    </div>
  );
}
