import { call, indexPath } from "../api.js";
import { number } from "../format.js";
import { html } from "../lib.js";
import { Action } from "../parts/action.js";
import { Badge, Card, Empty, Figures, Loaded, Time } from "../parts/basics.js";
import { DriftMap } from "../parts/drift-map.js";
import { Table } from "../parts/table.js";
import { foundBy, usePasses, verdictOf } from "../passes.js";
import { go, link, route } from "../route.js";

const SHOWN_PASSES = 24;

export function Drift({ index }) {
  const { name } = index;
  const passes = usePasses(index, SHOWN_PASSES, 3);
  const chosenId = Number(route.use().pass);

  async function reconcile(repair) {
    await call("POST", indexPath(name, "/reconcile", { repair }));
    go("drift", { index: name });
  }

  function draw(all) {
    const chosen = all.find(({ id }) => id === chosenId) ?? all[0];
    return chosen
      ? html`<${Pass} pass=${chosen} /><${History} passes=${all} chosen=${chosen} />`
      : html`<div class="card"><${Empty} title="No pass has finished yet">Start one above.<//></div>`;
  }

  return html`
    <div class="heading">
      <p class="muted">A pass compares every document with MySQL, while changes keep flowing.</p>
      <div class="row">
        <${Action} label="Compare only" run=${() => reconcile(false)} done="The pass has started." />
        <${Action} label="Compare and repair" run=${() => reconcile(true)} done="The pass has started."
          ask=${{
            title: `Repair ${name}?`,
            text: "Documents that differ are written again from MySQL, and those without a row are deleted.",
          }} />
      </div>
    </div>
    <${Loaded} from=${passes}>${draw}<//>`;
}

function Pass({ pass: { id, index, generation, finishedAt, report } }) {
  const { checked, missing, stale, orphaned, unchecked, repaired, deadLettered, samples = [], slots, ranges = [] } = report;
  const counts = {
    Checked: checked, Missing: missing, Stale: stale, Orphaned: orphaned, Unchecked: unchecked,
    Repaired: repaired, "Dead letters": deadLettered,
  };
  const columns = {
    Example: (sample) => html`<a href=${link("documents", { index, id: sample.id })}><code>${sample.id}</code></a>`,
    Found: ({ kind }) => kind,
    Details: ({ fields, note }) => note ?? fields.join(", "),
  };
  const aside = html`<span class="muted"><${Time} at=${finishedAt} /></span><${Badge} ...${verdictOf(report)} />`;
  return html`
    <${Card} title="Pass #${id} of generation ${generation}" aside=${aside}>
      <${Figures} of=${Object.fromEntries(Object.entries(counts).map(([name, count]) => [name, number(count)]))} />
      ${slots && html`<${DriftMap} slots=${slots} ranges=${ranges} />`}
      ${samples.length > 0 && html`<${Table} rows=${samples} keyOf=${({ id, kind }) => kind + id} columns=${columns} />`}
    <//>`;
}

function History({ passes, chosen }) {
  const columns = {
    Pass: ({ id, index }) => html`<a href=${link("drift", { index, pass: id })} aria-current=${id === chosen.id}>#${id}</a>`,
    Result: ({ report }) => html`<${Badge} ...${verdictOf(report)} />`,
    Cause: ({ kind, report }) => report.cause ?? kind,
    Finished: ({ finishedAt }) => html`<${Time} at=${finishedAt} />`,
    Checked: ({ report }) => number(report.checked),
    Differed: ({ report }) => number(foundBy(report)),
  };
  return html`
    <${Card} title="Past passes">
      <${Table} rows=${passes} keyOf=${({ id }) => id} columns=${columns} numeric=${["Checked", "Differed"]}
        classOf=${(pass) => (pass === chosen ? "chosen" : null)} />
    <//>`;
}
