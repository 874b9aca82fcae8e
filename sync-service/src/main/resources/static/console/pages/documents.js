import { get, indexPath } from "../api.js";
import { counted, leaves, literal } from "../format.js";
import { html, useLayoutEffect, useRef } from "../lib.js";
import { Card, Empty, Loaded } from "../parts/basics.js";
import { Pager } from "../parts/table.js";
import { reloadAll, usePages } from "../polling.js";
import { go, link, route } from "../route.js";
import { Inspector } from "./inspector.js";

const PREVIEW_VALUES = 8;

/** A search for trying the index, beside the inspector. */
export function Documents({ index: { name } }) {
  const { page, ...asked } = route.use();
  return html`
    <div class="pair lopsided">
      <${Card} title="Search">
        <${Ask} asked=${asked} name="q" label="Text to search for" verb="Search" />
        <${Hits} asked=${asked} />
      <//>
      <${Card} title="Inspector">
        <${Ask} asked=${asked} name="id" label="Document id" verb="Inspect" />
        ${asked.id
          ? html`<${Inspector} key=${asked.id} index=${name} id=${asked.id} />`
          : html`<${Empty} title="No document chosen">Choose a hit or enter an id, to see MySQL beside the index.<//>`}
      <//>
    </div>`;
}

/** A field whose value goes into the address. */
function Ask({ asked, name, label, verb }) {
  const field = useRef();
  useLayoutEffect(() => {
    field.current.value = asked[name] ?? "";
  }, [asked[name]]);

  function submit(event) {
    event.preventDefault();
    if (field.current.value === (asked[name] ?? "")) reloadAll();
    else go("documents", { ...asked, [name]: field.current.value });
  }

  return html`
    <form class="ask" onSubmit=${submit}>
      <input ref=${field} name=${name} aria-label=${label} placeholder=${label} autocomplete="off" />
      <button>${verb}</button>
    </form>`;
}

/** A few of a document's values, led by those that hold a word of the search. */
function preview(source, search = "") {
  const words = search.toLowerCase().match(/\S+/g) ?? [];
  const matches = ([, text]) => words.some((word) => text.toLowerCase().includes(word));
  return leaves(source)
    .map(([path, value]) => [path, typeof value === "string" ? value : literal(value)])
    .sort((a, b) => matches(b) - matches(a))
    .slice(0, PREVIEW_VALUES);
}

function Hits({ asked }) {
  const pages = usePages(indexPath(asked.index, "/search"), { q: asked.q, size: 8, total: true }, 0, get);
  const hit = ({ id, source }) => html`
    <li key=${id}>
      <a href=${link("documents", { ...asked, id })} aria-current=${id === asked.id}>
        <code>${id}</code>
        <span class="preview">
          ${preview(source, asked.q).map(([path, text]) => html`<span class="muted">${path}</span> ${text}${" "}`)}
        </span>
      </a>
    </li>`;
  return html`
    <${Loaded} from=${pages}>
      ${({ hits, total }) => hits.length
        ? html`<p class="muted" role="status">${counted(total, "hit")}</p><ul class="hits">${hits.map(hit)}</ul>`
        : html`<${Empty} title="No hits">No document in the index matches.<//>`}
    <//>
    <${Pager} pages=${pages} />`;
}
