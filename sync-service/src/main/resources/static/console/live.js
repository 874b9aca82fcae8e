// The status of every index, and the last minutes of its rates, for all pages to share.
import { getPage, getText, withQuery } from "./api.js";
import { useRef } from "./lib.js";
import { useLoad } from "./polling.js";

const PERIOD_SECONDS = 2;
const KEPT_SECONDS = 300;
const COUNTERS = { changes_seen: "changes", events_published: "events", documents_written: "writes" };
const COUNTER_LINE = /^searchsync_(\w+)_total\{.*?index="([^"]*)".*\} (\S+)$/gm;

/** Gives {data: {indices, samples}, error}. A sample holds each index's lag and rates by its name. */
export function useLive() {
  const history = useRef({ samples: [] }).current;
  return useLoad("live", () => measure(history), PERIOD_SECONDS);
}

/** The sum of one rate over some indices in a sample, or null if it is not known yet. */
export function rateOf(sample, indices, rate) {
  const known = indices.map(({ name }) => sample?.indices.get(name)?.[rate]).filter((one) => one != null);
  return known.length ? known.reduce((sum, one) => sum + one) : null;
}

async function measure(history) {
  const [indices, counters] = await Promise.all([allIndices(), readCounters()]);
  const time = Date.now() / 1000;
  const { last } = history;
  // A reload right after a poll would give a rate of almost no time.
  if (!last || time - last.time >= PERIOD_SECONDS / 2) {
    const figures = indices.map(({ name, lagMillis }) => {
      const rates = Object.values(COUNTERS).map((rate) => {
        const rise = counters.get(`${name} ${rate}`) - last?.counters.get(`${name} ${rate}`);
        return [rate, rise >= 0 ? rise / (time - last.time) : null]; // A restart resets counters.
      });
      return [name, { lagMillis, ...Object.fromEntries(rates) }];
    });
    const recent = history.samples.filter((sample) => sample.time > time - KEPT_SECONDS);
    history.samples = [...recent, { time, indices: new Map(figures) }];
    history.last = { time, counters };
  }
  return { indices, samples: history.samples };
}

async function allIndices(after) {
  const { items, next } = await getPage(withQuery("api/indices", { limit: 1000, after }));
  return next ? [...items, ...(await allIndices(next))] : items;
}

async function readCounters() {
  const includedNames = Object.keys(COUNTERS).map((name) => `searchsync_${name}`).join();
  const text = await getText(withQuery("actuator/prometheus", { includedNames }));
  return new Map(
    [...text.matchAll(COUNTER_LINE)].map(([, name, index, value]) => [`${index} ${COUNTERS[name]}`, Number(value)]),
  );
}
