// The address after # says what is shown, so every view can be linked to.
import { withQuery } from "./api.js";
import { store } from "./store.js";

function current() {
  const [, page = "", query] = /^#\/([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { ...Object.fromEntries(new URLSearchParams(query)), page };
}

export const route = store(current());
addEventListener("hashchange", () => route.set(current()));

export const link = (page, parameters) => withQuery(`#/${page}`, parameters);

export function go(page, parameters) {
  location.hash = link(page, parameters);
}
