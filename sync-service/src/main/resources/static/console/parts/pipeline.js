import { duration, number, rate } from "../format.js";
import { html } from "../lib.js";
import { rateOf } from "../live.js";
import { Badge, Card, Notice } from "./basics.js";

/** Above the default counter delay, which is waiting by design. */
const BEHIND_MILLIS = 10_000;

const ICONS = {
  MySQL: "M5 6c0-4 14-4 14 0s-14 4-14 0v12c0 4 14 4 14 0V6M5 12c0 4 14 4 14 0",
  Capture: "M3 12h4l3-7 4 14 3-7h4",
  Kafka: "M4 6h16M4 12h16M4 18h16M9 4v4M15 10v4M11 16v4",
  Writer: "M4 20l1-5L16 4l4 4L9 19zM13 7l4 4",
  Elasticsearch: "M4 10.5a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0-13 0M15.5 15.5L21 21",
};

/** A reason starts with the part at fault. Any other is a fault in building or writing documents. */
function stageOf(reason) {
  if (/^(Capture|MySQL binlog)|role capture$/.test(reason)) return "Capture";
  if (/^(This installation|Loads and passes are paused)/.test(reason)) return "MySQL";
  return /^(MySQL|Kafka|Elasticsearch)/.exec(reason)?.[1] ?? "Writer";
}

/** What holds an index up: {stage, state, tone, why}, or null. */
function hindrance({ state, reason, lagMillis, captureLagMillis, servers: [source] }) {
  if (state === "stalled") return { stage: stageOf(reason), state, tone: "bad", why: reason };
  const slow = (stage, why) => ({ stage, state: "behind", tone: "warn", why });
  if (state === "paused") return { ...slow("Writer", "Its changes wait in Kafka until it is resumed."), state };
  if (source.lagMillis > BEHIND_MILLIS) {
    return slow("MySQL", `The replica ${source.address} is ${duration(source.lagMillis)} behind its primary.`);
  }
  if (captureLagMillis > BEHIND_MILLIS) {
    return slow("Capture", `Capture is reading changes from ${duration(captureLagMillis)} ago.`);
  }
  return lagMillis > BEHIND_MILLIS ? slow("Writer", `A change has waited ${duration(lagMillis)} to be written.`) : null;
}

/** The way from MySQL to the indices, with the stages that hold any of them up, and why. */
export function Pipeline({ indices, samples }) {
  const total = (name) => rate(rateOf(samples.at(-1), indices, name));
  const counts = indices.map(({ documents }) => documents).filter((count) => count != null);
  const stages = {
    MySQL: [total("changes"), "row changes"],
    Capture: [duration(Math.max(...indices.map((index) => index.captureLagMillis))), "behind the binlog"],
    Kafka: [total("events"), "events"],
    Writer: [total("writes"), "documents written"],
    Elasticsearch: [number(counts.length ? counts.reduce((sum, count) => sum + count) : null), "documents"],
  };
  const held = indices
    .map((index) => ({ name: index.name, ...hindrance(index) }))
    .filter(({ stage }) => stage)
    .sort((a, b) => (b.tone === "bad") - (a.tone === "bad"));

  const drawStage = ([name, [figure, meaning]]) => {
    const { state, tone } = held.find(({ stage }) => stage === name) ?? {};
    return html`
      <li class="stage ${tone ?? ""}" aria-label=${name}>
        <h3><svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${ICONS[name]} /></svg>${name}</h3>
        <p><strong>${figure}</strong> <span class="muted">${meaning}</span></p>
        ${state && html`<${Badge} text=${state} tone=${tone} />`}
      </li>`;
  };
  const drawCause = ([why, alike]) => html`
    <${Notice} tone=${alike[0].tone}>
      <span><strong>${alike.map(({ name }) => name).join(", ")}: ${alike[0].state}.</strong> ${why}</span>
    <//>`;

  return html`
    <${Card} title="Pipeline" aside=${!held.length && html`<${Badge} text="keeping up" tone="good" />`}>
      <ol class="pipeline">${Object.entries(stages).map(drawStage)}</ol>
      ${[...Map.groupBy(held, ({ why }) => why)].map(drawCause)}
    <//>`;
}
