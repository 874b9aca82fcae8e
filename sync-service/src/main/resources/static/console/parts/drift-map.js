import { counted, number } from "../format.js";
import { html } from "../lib.js";

/** Where along the key a pass found drift. A mark's height is its number of documents. */
export function DriftMap({ slots, ranges }) {
  // BigInt, since 19-digit neighbours are one and the same double.
  const distance = (from, to) => Number(BigInt(to) - BigInt(from));
  const share = (length) => `${(100 * length) / (distance(slots.first, slots.last) + 1)}%`;
  const most = Math.max(...ranges.map(({ documents }) => documents));
  const noun = slots.hashed ? "hash" : "id";

  const mark = ({ first, last, documents }) => {
    const text = `${noun} ${first}${first === last ? "" : ` to ${last}`}: ${counted(documents, "document")}`;
    const style = {
      left: share(distance(slots.first, first)),
      width: share(distance(first, last) + 1),
      height: `${35 + (65 * documents) / most}%`,
    };
    return html`<li style=${style} title=${text} aria-label=${text} />`;
  };

  return html`
    <figure class="drift-map">
      <ul aria-label="Ranges that differed">${ranges.map(mark)}</ul>
      <figcaption class="muted">
        <span>${noun} ${number(slots.first)}</span>
        <span>${ranges.length ? `${counted(ranges.length, "range")} differed` : "no range differed"}</span>
        <span>${noun} ${number(slots.last)}</span>
      </figcaption>
    </figure>`;
}
