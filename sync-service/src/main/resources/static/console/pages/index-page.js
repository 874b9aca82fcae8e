import { call, indexPath } from "../api.js";
import { html } from "../lib.js";
import { Action } from "../parts/action.js";
import { Badge, Card, Empty, Notice, Tabs } from "../parts/basics.js";
import { Progress } from "../parts/progress.js";
import { route } from "../route.js";
import { DeadLetters } from "./dead-letters.js";
import { Definition } from "./definition.js";
import { Documents } from "./documents.js";
import { Drift } from "./drift.js";
import { Status } from "./status.js";

const TITLES = { status: "Status", definition: "Definition", drift: "Drift", "dead-letters": "Dead letters", documents: "Documents" };
const PAGES = { status: Status, definition: Definition, drift: Drift, "dead-letters": DeadLetters, documents: Documents };

/** What all of one index's pages share. */
export function IndexPage({ name, indices, samples }) {
  const asked = route.use().page;
  const page = Object.hasOwn(PAGES, asked) ? asked : "status";
  const index = indices.find((one) => one.name === name);
  if (!index) {
    return html`<div class="card"><${Empty} title="There is no index ${name}"><a href="#/">See all indices</a><//></div>`;
  }
  // The status page gives the reason for a stall in its picture of the pipeline.
  const reason = !(page === "status" && index.state === "stalled") && index.reason;

  return html`
    <div class="heading">
      <div class="row"><h1>${name}</h1><${Badge} text=${index.state} /></div>
      <${Controls} index=${index} />
    </div>
    <${Tabs} label="Index" pages=${TITLES} current=${page} parameters=${{ index: name }} />
    ${reason && html`<${Notice} tone=${index.state === "stalled" ? "bad" : "warn"}>${reason}<//>`}
    ${index.ignoredFile && index.ignoredFile !== index.reason && html`<${Notice} tone="warn">${index.ignoredFile}<//>`}
    ${index.warnings.map((warning) => html`<${Notice} key=${warning} tone="warn">${warning}<//>`)}
    ${index.owedReconcile && html`<${Notice} tone="warn">A reconcile is owed: ${index.owedReconcile}<//>`}
    ${index.jobs.length > 0 && html`
      <${Card} title="Running">${index.jobs.map((job) => html`<${Progress} key=${job.id} job=${job} />`)}<//>`}
    <${PAGES[page]} index=${index} samples=${samples} />`;
}

function Controls({ index: { name, state, jobs } }) {
  const post = (verb, parameters) => () => call("POST", indexPath(name, verb, parameters));
  const reindex = (label, kind, mode, then) => html`
    <${Action} label=${label} kind=${kind} run=${post("/reindex", { switch: mode })} done="The reindex has started."
      disabled=${jobs.some((job) => job.kind === "reindex")}
      ask=${{
        title: `Rebuild ${name}?`,
        text: `A new generation is loaded from MySQL and verified while the current one serves searches. ${then}`,
      }} />`;
  const pausing = { title: `Pause ${name}?`, text: "Searches return stale documents until it is resumed. No change is lost." };

  return html`
    <div class="row">
      ${state === "paused"
        ? html`<${Action} label="Resume" run=${post("/resume")} done="${name} is resumed." />`
        : html`<${Action} label="Pause" run=${post("/pause")} done="${name} is paused." ask=${pausing} />`}
      ${reindex("Build only", null, "manual", "It then waits for you to switch.")}
      ${reindex("Reindex", "primary", null, "The alias then moves to it.")}
    </div>`;
}
