import { html } from "../lib.js";
import { Badge, Card, Empty } from "../parts/basics.js";
import { Charts } from "../parts/charts.js";
import { indexFigures } from "../parts/index-figures.js";
import { Pipeline } from "../parts/pipeline.js";
import { Servers } from "../parts/servers.js";
import { Table } from "../parts/table.js";
import { link } from "../route.js";

export function Overview({ indices, samples }) {
  if (!indices.length) {
    return html`
      <h1>Overview</h1>
      <div class="card">
        <${Empty} title="No index yet">
          Write a definition with <code>searchsync init TABLE</code>, and send it with <code>searchsync apply</code>.
        <//>
      </div>`;
  }
  const { servers } = indices[0];
  const columns = {
    Index: ({ name }) => html`<a class="name" href=${link("status", { index: name })}>${name}</a>`,
    State: ({ state, ignoredFile }) => html`
      <span><${Badge} text=${state} /> ${ignoredFile && html`<span class="muted" title=${ignoredFile}>file not applied</span>`}</span>`,
    ...indexFigures(samples),
  };
  return html`
    <h1>Overview</h1>
    <${Pipeline} indices=${indices} samples=${samples} />
    <${Card} title="Indices">
      <${Table} rows=${indices} keyOf=${({ name }) => name} columns=${columns}
        numeric=${["Lag", "Waiting", "Rate", "Documents", "Dead letters", "Last verification"]} />
    <//>
    ${servers.some(({ role, replica }) => replica || role === "scans") && html`<${Servers} servers=${servers} />`}
    <${Charts} indices=${indices} samples=${samples} />`;
}
