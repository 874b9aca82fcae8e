import { call, indexPath } from "../api.js";
import { duration, number } from "../format.js";
import { html } from "../lib.js";
import { Action } from "../parts/action.js";
import { Badge, Card, Empty, Figures, Loaded, Time } from "../parts/basics.js";
import { Charts } from "../parts/charts.js";
import { indexFigures } from "../parts/index-figures.js";
import { Pipeline } from "../parts/pipeline.js";
import { Servers } from "../parts/servers.js";
import { Pager, Table } from "../parts/table.js";
import { usePages } from "../polling.js";

/** How the alias comes to a generation in each state. */
const MOVES = {
  ready: { label: "Switch", path: "/switch", kind: "primary" },
  previous: { label: "Roll back", path: "/rollback", kind: null },
};

const noted = (state, note) => html`<span><${Badge} text=${state} /> <span class="muted">${note}</span></span>`;

export function Status({ index, samples }) {
  const figures = Object.entries(indexFigures(samples)).map(([name, figure]) => [name, figure(index)]);
  return html`
    <div class="card"><${Figures} of=${Object.fromEntries(figures)} /></div>
    <${Pipeline} indices=${[index]} samples=${samples} />
    <${Generations} index=${index} />
    <${Servers} servers=${index.servers} />
    <${Charts} indices=${[index]} samples=${samples} />
    <${Jobs} index=${index.name} />`;
}

function Generations({ index: { name, generations } }) {
  function actions({ id, state, index, reason }) {
    const { label, path, kind } = MOVES[state];
    return html`
      <span class="row">
        <${Action} label="Discard" kind="danger" done="The generation is retired."
          run=${() => call("DELETE", indexPath(name, `/generations/${id}`))}
          ask=${{ title: `Discard generation ${id}?`, text: `${index} is deleted, and the alias can no longer move to it.` }} />
        ${state === "ready" && reason && html`
          <${Action} label="Switch anyway" kind="danger" done="The alias is being moved."
            run=${() => call("POST", indexPath(name, path, { force: true }))}
            ask=${{ title: `Overrule the objections to generation ${id}?`, text: reason }} />`}
        <${Action} label=${label} kind=${kind} done="The alias is being moved."
          run=${() => call("POST", indexPath(name, path))}
          ask=${{ title: `${label} to generation ${id}?`, text: `Searches of ${name} go to ${index} from then on.` }} />
      </span>`;
  }

  const columns = {
    Generation: ({ id }) => id,
    "Physical index": ({ index }) => html`<code>${index}</code>`,
    State: ({ state, reason, outdatedMapping }) => noted(state, reason ?? (outdatedMapping && `Outdated mapping: ${outdatedMapping}`)),
    Created: ({ createdAt }) => html`<${Time} at=${createdAt} />`,
    Alias: (generation) => (generation.state === "serving" ? "points here" : MOVES[generation.state] && actions(generation)),
  };
  return html`
    <${Card} title="Generations">
      <${Table} rows=${generations.toReversed()} keyOf=${({ id }) => id} columns=${columns} numeric=${["Alias"]} />
    <//>`;
}

function Jobs({ index }) {
  const pages = usePages("api/jobs", { index, limit: 8 }, 3);
  const columns = {
    Job: ({ id, kind }) => html`<span>${kind} <span class="muted">#${id}</span></span>`,
    State: ({ state, error }) => noted(state, error),
    Started: ({ startedAt }) => html`<${Time} at=${startedAt} />`,
    Took: ({ startedAt, finishedAt }) => duration(finishedAt && new Date(finishedAt) - new Date(startedAt)),
    Documents: ({ done }) => number(done),
  };
  return html`
    <${Card} title="Jobs">
      <${Loaded} from=${pages}>
        ${({ items }) => items.length
          ? html`<${Table} rows=${items} keyOf=${({ id }) => id} columns=${columns} numeric=${["Took", "Documents"]} />`
          : html`<${Empty} title="No jobs">Loads, reconcile passes and replays are listed here.<//>`}
      <//>
      <${Pager} pages=${pages} />
    <//>`;
}
