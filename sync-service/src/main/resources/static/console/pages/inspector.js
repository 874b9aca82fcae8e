import { call, get, indexPath } from "../api.js";
import { counted, leaves, literal } from "../format.js";
import { html, useEffect, useRef } from "../lib.js";
import { Action } from "../parts/action.js";
import { Badge, Loaded } from "../parts/basics.js";
import { useLoad } from "../polling.js";

/** Of a document with more values, those that differ are drawn first. */
const MOST_ROWS = 500;

/** One document as MySQL gives it now, beside the one in the index. */
export function Inspector({ index, id }) {
  const explanation = useLoad(indexPath(index, "/documents", { id }), get, 5);
  const top = useRef();
  // On a phone the inspector lies below the hits, out of sight.
  useEffect(() => void top.current?.scrollIntoView({ block: "nearest" }), [explanation.data === undefined]);
  const rewrite = () => call("POST", indexPath(index, "/resync"), { body: JSON.stringify({ ids: [id] }) });

  return html`
    <${Loaded} from=${explanation}>
      ${(found) => html`
        <div class="heading" ref=${top}>
          <p role="status"><${Badge} text=${found.verdict} /> ${found.reason}</p>
          <${Action} label="Write again" run=${rewrite} done="The document is being written from MySQL." />
        </div>
        ${(found.mysql || found.index) && html`<${Comparison} ...${found} />`}`}
    <//>`;
}

const within = (path, outer) => path === outer || path.startsWith(`${outer}.`) || path.startsWith(`${outer}[`);

function Comparison({ mysql, index, differences }) {
  const routing = differences.find(({ field }) => field === "_routing");
  const [wanted, stored] = Object.entries({ mysql, index }).map(
    ([side, source]) => new Map(source ? leaves(routing ? { _routing: routing[side], ...source } : source) : []),
  );
  const differs = (path) => !mysql || !index || differences.some(({ field }) => within(path, field) || within(field, path));
  const paths = [...new Set([...wanted.keys(), ...stored.keys()])];
  const shown = paths.length > MOST_ROWS ? paths.filter(differs).concat(paths.filter((path) => !differs(path))) : paths;
  const cell = (side, path) =>
    html`<td>${side.has(path) ? html`<code>${literal(side.get(path))}</code>` : html`<em class="muted">absent</em>`}</td>`;

  return html`
    <table class="comparison">
      <thead><tr><th scope="col">Field</th><th scope="col">MySQL</th><th scope="col">Index</th></tr></thead>
      <tbody>
        ${shown.slice(0, MOST_ROWS).map((path) => html`
          <tr key=${path} class=${differs(path) ? "differs" : null}>
            <th scope="row">${path}${differs(path) && html` <span role="img" aria-label="differs">≠</span>`}</th>
            ${cell(wanted, path)}${cell(stored, path)}
          </tr>`)}
      </tbody>
    </table>
    ${paths.length > MOST_ROWS && html`<p class="muted">${counted(paths.length - MOST_ROWS, "more value")} not shown.</p>`}`;
}
