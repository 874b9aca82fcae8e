import { duration, rate } from "../format.js";
import { html, uPlot, useLayoutEffect, useRef } from "../lib.js";
import { Card } from "./basics.js";
import { theme } from "./theme.js";

const HEIGHT = 170;
const COLOURS = 6;
const SHORTEST_SPAN_SECONDS = 30;

/** Rate and lag, with a line for each index. */
export function Charts({ indices, samples }) {
  const names = indices.map(({ name }) => name);
  const dataOf = (figure) => [
    samples.map(({ time }) => time),
    ...names.map((name) => samples.map((sample) => sample.indices.get(name)?.[figure] ?? null)),
  ];
  return html`
    <div class="pair">
      <${Chart} title="Documents written" names=${names} data=${dataOf("writes")} format=${rate} least=${10} />
      <${Chart} title="Lag" names=${names} data=${dataOf("lagMillis")} format=${duration} least=${100} />
    </div>`;
}

/** `least` keeps the axis from magnifying an idle index's noise. */
function Chart({ title, names, data, format, least }) {
  const box = useRef();
  const plot = useRef();

  useLayoutEffect(() => {
    const size = () => ({ width: box.current.clientWidth, height: HEIGHT });
    plot.current = new uPlot({ ...size(), ...options(names, format, least) }, data, box.current);
    const resizing = new ResizeObserver(() => plot.current.setSize(size()));
    resizing.observe(box.current);
    return () => {
      resizing.disconnect();
      plot.current.destroy();
    };
  }, [names.join(), theme.use()]);
  useLayoutEffect(() => plot.current.setData(data), [data]);

  const now = names.map((name, i) => `${name} ${format(data[i + 1].at(-1))}`).join(", ");
  return html`<${Card} title=${title}><div class="chart" ref=${box} role="img" aria-label="Now: ${now}" /><//>`;
}

function options(names, format, least) {
  const page = getComputedStyle(document.body);
  const colour = (name) => page.getPropertyValue(`--${name}`);
  const axis = { stroke: colour("muted"), font: `11px ${page.fontFamily}`, ticks: { show: false } };
  const clock = (time) => new Date(time * 1000).toLocaleTimeString("en-GB");
  return {
    cursor: { y: false, drag: { x: false } },
    padding: [8, 24, 0, 0],
    scales: {
      // From the data, since the bounds that uPlot offers around a single point are a day apart.
      x: { range: ({ data: [times] }) => [Math.min(times[0], times.at(-1) - SHORTEST_SPAN_SECONDS), times.at(-1)] },
      y: { range: (plot, low, high) => [0, Math.max(least, high * 1.1)] },
    },
    axes: [
      { ...axis, size: 26, space: 90, grid: { show: false }, values: (plot, ticks) => ticks.map(clock) },
      { ...axis, size: 62, grid: { stroke: colour("line"), width: 1 }, values: (plot, ticks) => ticks.map(format) },
    ],
    series: [
      {},
      ...names.map((label, i) => ({
        label,
        width: 2,
        stroke: colour(`series-${i % COLOURS}`),
        fill: `${colour(`series-${i % COLOURS}`)}18`,
        points: { show: false },
        value: (plot, value, series, cursor) => format(cursor === null ? plot.data[series].at(-1) : value),
      })),
    ],
  };
}
