// The libraries, which sync-service/pom.xml unpacks into lib/. index.html loads Preact as plain
// scripts, since the module build of its hooks needs an import map, and that is an inline script.
import htm from "./lib/htm/htm.module.js";

export { default as uPlot } from "./lib/uplot/uPlot.esm.js";
export const { render } = globalThis.preact;
export const { useEffect, useErrorBoundary, useLayoutEffect, useMemo, useRef, useState } =
  globalThis.preactHooks;

/** Builds elements. A value put into the template becomes text, never markup. */
export const html = htm.bind(globalThis.preact.h);
