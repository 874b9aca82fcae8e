import { call, get, withQuery } from "../api.js";
import { counted, number } from "../format.js";
import { html, useState } from "../lib.js";
import { Action } from "../parts/action.js";
import { Card, Empty, Loaded, Notice, Time } from "../parts/basics.js";
import { Pager, Table } from "../parts/table.js";
import { useLoad, usePages } from "../polling.js";
import { link } from "../route.js";

/** Grouped by cause: those of one index, or of all. */
export function DeadLetters({ index }) {
  const causes = useLoad(withQuery("api/dead-letters/causes", { index: index?.name }), get, 3);
  return html`
    ${index?.deadLettersOverflowed && html`
      <${Notice} tone="warn">The queue overflowed, so more documents were refused than it lists. A reconcile pass finds the rest.<//>`}
    <${Loaded} from=${causes}>
      ${(all) => all.length
        ? all.map((cause) => html`
          <${Cause} key=${[cause.generation, cause.kind, cause.field].join()} ...${cause} selected=${selectedBy(cause, all)} />`)
        : html`
          <div class="card">
            <${Empty} title="No dead letters">A document that the index refuses is listed here, with the reason.<//>
          </div>`}
    <//>`;
}

/** A cause that names no field selects the entries of its kind in every field. */
function selectedBy({ generation, kind, field }, all) {
  return all
    .filter((other) => other.generation === generation && other.kind === kind && (!field || other.field === field))
    .reduce((sum, { count }) => sum + count, 0);
}

function Cause({ index, generation, kind, field, count, selected, example, lastAt }) {
  const [open, setOpen] = useState(false);
  const filter = { index, generation, cause: kind, field };
  const buttons = html`
    <${Action} label="Discard" kind="danger" done="The dead letters are discarded."
      run=${() => call("DELETE", withQuery("api/dead-letters", filter))}
      ask=${{
        title: `Discard ${counted(selected, "dead letter")}?`,
        text: `Their documents stay missing or stale in ${index}, until their rows change or a reconcile pass finds them.`,
      }} />
    <${Action} label="Replay" done="The current rows are being written."
      run=${() => call("POST", withQuery("api/dead-letters/replay", filter))} />`;

  return html`
    <${Card} title=${field ? `${kind} in ${field}` : kind} aside=${buttons}>
      <p class="muted">
        ${counted(count, "document")} of <a href=${link("status", { index })}>${index}</a>, generation ${generation}, the latest <${Time} at=${lastAt} />
      </p>
      <pre>${example}</pre>
      <details onToggle=${(event) => setOpen(event.target.open)}>
        <summary>Documents</summary>
        ${open && html`<${Entries} filter=${filter} />`}
      </details>
    <//>`;
}

function Entries({ filter }) {
  const pages = usePages("api/dead-letters", { ...filter, limit: 20 }, 5);
  const columns = {
    Document: ({ index, id }) => html`<a href=${link("documents", { index, id })}><code>${id}</code></a>`,
    Cause: ({ cause }) => cause,
    Attempts: ({ attempts }) => number(attempts),
    Latest: ({ lastAt }) => html`<${Time} at=${lastAt} />`,
  };
  return html`
    <${Loaded} from=${pages}>
      ${({ items }) => html`
        <${Table} rows=${items} keyOf=${({ generation, id }) => `${generation} ${id}`} columns=${columns}
          numeric=${["Attempts", "Latest"]} />`}
    <//>
    <${Pager} pages=${pages} />`;
}
