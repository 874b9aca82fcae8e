import { ago } from "../format.js";
import { html } from "../lib.js";
import { reloadAll } from "../polling.js";
import { link } from "../route.js";

const TONES = {
  good: ["live", "serving", "succeeded", "equal", "filtered-out", "absent"],
  busy: ["loading", "reindexing", "building", "ready", "running", "in-flight"],
  warn: ["paused"],
  bad: ["stalled", "failed", "drifted", "dead-lettered"],
};

export const Brand = () => html`<a class="brand" href="#/"><img src="console/icon.svg" alt="" />searchsync</a>`;

export function Badge({ text, tone = Object.keys(TONES).find((one) => TONES[one].includes(text)) }) {
  return html`<span class="badge ${tone ?? ""}">${text}</span>`;
}

export const Time = ({ at }) => html`<time datetime=${at} title=${new Date(at).toLocaleString()}>${ago(at)}</time>`;

export function Notice({ tone, children }) {
  return html`<div class="notice ${tone}" role=${tone === "bad" ? "alert" : "status"}>${children}</div>`;
}

export const Empty = ({ title, children }) => html`<div class="empty"><strong>${title}</strong><p>${children}</p></div>`;

export function Card({ title, aside, children }) {
  return html`
    <section class="card" aria-label=${title}>
      <header><h2>${title}</h2>${aside && html`<div class="row">${aside}</div>`}</header>
      ${children}
    </section>`;
}

export function Figures({ of }) {
  const figure = ([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`;
  return html`<dl class="figures">${Object.entries(of).map(figure)}</dl>`;
}

export function Tabs({ label, pages, current, parameters }) {
  const tab = ([page, text]) =>
    html`<a href=${link(page, parameters)} aria-current=${page === current ? "page" : null}>${text}</a>`;
  return html`<nav class="tabs" aria-label=${label}>${Object.entries(pages).map(tab)}</nav>`;
}

/** Draws what useLoad gave with its child, a function. Data beside an error is dimmed as old. */
export function Loaded({ from: { data, error }, children: draw }) {
  return html`
    ${error && html`
      <${Notice} tone="bad">
        <span>${error.message}${data !== undefined && " What follows is out of date."}</span>
        <button onClick=${reloadAll}>Try again</button>
      <//>`}
    ${data === undefined
      ? !error && html`<div class="loading" role="status">Loading…</div>`
      : html`<div class="stack ${error ? "outdated" : ""}">${draw(data)}</div>`}`;
}
