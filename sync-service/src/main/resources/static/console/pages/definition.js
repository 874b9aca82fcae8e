import { call, getText, indexPath } from "../api.js";
import { counted, duration, literal } from "../format.js";
import { html, useState } from "../lib.js";
import { Action } from "../parts/action.js";
import { Card, Loaded, Notice } from "../parts/basics.js";
import { Table } from "../parts/table.js";
import { useLoad } from "../polling.js";

const IN_PLACE =
  "No generation is built, so this cannot be rolled back. Searches find old and new documents until a pass has rewritten them. " +
  "If search analyzers change, searches fail for a moment.";

/** Shows the YAML. An edit can be applied only after its plan has been seen. */
export function Definition({ index: { name } }) {
  const stored = useLoad(indexPath(name, "/definition"), getText, 10);
  const [{ draft, plan, failure }, setEdit] = useState({});
  const put = (parameters) => call("PUT", indexPath(name, "", parameters), { body: draft, type: "application/yaml" });

  async function preview() {
    const outcome = await put({ dryRun: true }).then((plan) => ({ plan }), (failure) => ({ failure }));
    setEdit((edit) => (edit.draft === draft ? { draft, ...outcome } : edit));
  }

  async function apply(parameters) {
    await put(parameters);
    setEdit({});
  }

  const buttons = html`
    <button disabled=${draft === undefined} onClick=${() => setEdit({})}>Undo edits</button>
    <${Action} label="Plan" kind="primary" disabled=${draft === undefined} run=${preview} />`;
  return html`
    <${Card} title="Definition" aside=${buttons}>
      ${failure && html`<${Notice} tone="bad">${failure.message}<//>`}
      <${Loaded} from=${stored}>
        ${(yaml) => html`
          <textarea aria-label="Definition" spellcheck=${false} wrap="off" value=${draft ?? yaml}
            rows=${Math.min(30, (draft ?? yaml).split("\n").length + 1)}
            onInput=${(event) => setEdit({ draft: event.target.value })} />`}
      <//>
      <p class="muted">If this index has a definition file, change that too: the file is applied whenever its meaning changes.</p>
    <//>
    ${plan && html`<${Plan} name=${name} plan=${plan} apply=${apply} />`}`;
}

function Plan({ name, plan: { action, couldBeInPlace, changes, warnings, estimatedDocuments, estimatedSeconds }, apply }) {
  const time = estimatedSeconds ? `, in about ${duration(estimatedSeconds * 1000)}` : "";
  const summary =
    { none: "Nothing changes.", settings: "The change is made in place, with no reindex." }[action] ??
    `A new generation of about ${counted(estimatedDocuments, "document")} is built${time}. The alias then moves to it.`;
  const shown = (value) => value != null && html`<code>${typeof value === "string" ? value : literal(value)}</code>`;
  const columns = { Path: ({ path }) => shown(path), From: ({ from }) => shown(from), To: ({ to }) => shown(to) };
  const button = action !== "none" && html`
    ${couldBeInPlace && html`
      <${Action} label="Apply in place" run=${() => apply({ inPlace: true })} done="The definition is applied, and a pass is filling it in."
        ask=${{ title: `Change ${name} in place?`, text: IN_PLACE }} />`}
    <${Action} label="Apply" kind="primary" run=${() => apply()} done="The definition is applied."
      ask=${{ title: `Apply this definition to ${name}?`, text: summary }} />`;

  return html`
    <${Card} title="Plan" aside=${button}>
      <p role="status">${summary}</p>
      ${warnings.map((warning) => html`<${Notice} tone="warn">${warning}<//>`)}
      ${changes.length > 0 && html`<${Table} rows=${changes} keyOf=${({ path }) => path} columns=${columns} />`}
    <//>`;
}
