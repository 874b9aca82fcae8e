import { html } from "../lib.js";

/**
 * `columns` maps each heading to a function that draws a row's cell. Headings in `numeric` are set
 * to the right. On a phone each row becomes a block, whose cells are labelled from data-label.
 */
export function Table({ rows, keyOf, columns, numeric = [], classOf }) {
  const headings = Object.keys(columns);
  const align = (heading) => (numeric.includes(heading) ? "numeric" : null);
  return html`
    <table class="list">
      <thead>
        <tr>${headings.map((heading) => html`<th scope="col" class=${align(heading)}>${heading}</th>`)}</tr>
      </thead>
      <tbody>
        ${rows.map((row) => html`
          <tr key=${keyOf(row)} class=${classOf?.(row)}>
            ${headings.map((heading) => html`
              <td class=${align(heading)} data-label=${heading}>${columns[heading](row)}</td>`)}
          </tr>`)}
      </tbody>
    </table>`;
}

/** The buttons for what usePages gave. */
export function Pager({ pages: { back, forward } }) {
  return (back || forward) && html`
    <div class="row pager">
      <button disabled=${!back} onClick=${back}>Previous</button>
      <button disabled=${!forward} onClick=${forward}>Next</button>
    </div>`;
}
