import { useLayoutEffect, useState } from "./lib.js";

/** A value that lives outside the components. Those that call `use` follow it. */
export function store(value) {
  const listeners = new Set();
  return {
    get: () => value,
    set(next) {
      value = next;
      listeners.forEach((listener) => listener({}));
    },
    use() {
      const [, redraw] = useState();
      useLayoutEffect(() => {
        listeners.add(redraw);
        return () => listeners.delete(redraw);
      }, []);
      return value;
    },
  };
}
