import { duration, number, rate } from "../format.js";
import { html } from "../lib.js";
import { rateOf } from "../live.js";
import { usePasses, verdictOf } from "../passes.js";
import { link } from "../route.js";
import { Time } from "./basics.js";

/** The figures that sum an index up, as functions of its status, by their headings. */
export function indexFigures(samples) {
  return {
    Lag: ({ lagMillis }) => duration(lagMillis),
    Waiting: ({ waiting }) => number(waiting),
    Rate: (index) => rate(rateOf(samples.at(-1), [index], "writes")),
    Documents: ({ documents }) => number(documents),
    "Dead letters": ({ name, deadLetters }) =>
      deadLetters
        ? html`<a class="toned bad" href=${link("dead-letters", { index: name })}>${number(deadLetters)}</a>`
        : number(deadLetters),
    "Last verification": (index) => html`<${LastPass} index=${index} />`,
  };
}

function LastPass({ index }) {
  const { data, error } = usePasses(index, 1, 10);
  if (!data?.length) return html`<span class="muted">${data ? "none yet" : error ? "unknown" : "…"}</span>`;
  const { tone, text } = verdictOf(data[0].report);
  return html`
    <span>
      <a class="toned ${tone}" href=${link("drift", { index: index.name })}>${text}</a>
      ${" "}<small class="muted"><${Time} at=${data[0].finishedAt} /></small>
    </span>`;
}
