import { getPage, withQuery } from "./api.js";
import { useEffect, useState } from "./lib.js";
import { store } from "./store.js";

const round = store(0);

/** Has everything on the page load again now. */
export const reloadAll = () => round.set(round.get() + 1);
document.addEventListener("visibilitychange", () => document.hidden || reloadAll());

/**
 * Loads `key`, and again every `seconds` if given, while the tab is visible. Gives {data, error}:
 * neither at first, and the last data beside an error.
 */
export function useLoad(key, load, seconds) {
  const [state, setState] = useState({});
  useEffect(() => {
    let wanted = true;
    let timer;
    async function step() {
      const outcome = await load(key).then((data) => ({ data }), (error) => ({ error }));
      if (!wanted) return;
      setState((old) => ({ key, data: old.key === key ? old.data : undefined, ...outcome }));
      if (seconds) timer = setTimeout(() => document.hidden || step(), seconds * 1000);
    }
    step();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [key, round.use()]);
  return state.key === key ? state : {};
}

/** One page of a list at a time. `load` gives {items, next}. */
export function usePages(path, parameters, seconds, load = getPage) {
  const list = withQuery(path, parameters);
  const [visited, setVisited] = useState({});
  const cursors = visited.list === list ? visited.cursors : [];
  const page = useLoad(withQuery(path, { ...parameters, after: cursors.at(-1) }), load, seconds);
  const next = page.data?.next;
  return {
    ...page,
    back: cursors.length ? () => setVisited({ list, cursors: cursors.slice(0, -1) }) : null,
    forward: next ? () => setVisited({ list, cursors: [...cursors, next] }) : null,
  };
}
