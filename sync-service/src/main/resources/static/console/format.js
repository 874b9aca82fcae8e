const UNKNOWN = "–";

export const number = (value) => (value == null ? UNKNOWN : value.toLocaleString("en"));

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export function rate(value) {
  return value == null ? UNKNOWN : `${value.toLocaleString("en", { maximumFractionDigits: value < 10 ? 1 : 0 })}/s`;
}

export function duration(millis) {
  if (millis == null) return UNKNOWN;
  const seconds = millis / 1000;
  if (seconds < 1) return `${Math.round(millis)} ms`;
  if (seconds < 10) return `${Number(seconds.toFixed(1))} s`;
  if (seconds < 120) return `${Math.round(seconds)} s`;
  if (seconds < 2 * 3600) return `${Math.round(seconds / 60)} min`;
  if (seconds < 48 * 3600) return `${Math.round(seconds / 3600)} h`;
  return `${Math.round(seconds / 86400)} days`;
}

export function ago(instant) {
  const millis = Date.now() - new Date(instant);
  return millis < 10_000 ? "just now" : `${duration(millis)} ago`;
}

/** As JSON writes it, so that "1" differs from 1 and white space shows. */
export const literal = (value) => (typeof value === "bigint" ? String(value) : JSON.stringify(value));

/** A document's values by their paths, such as skus[2].stock. */
export function leaves(value, path = "") {
  const children = value && typeof value === "object" ? Object.entries(value) : [];
  if (!children.length) return [[path, value]];
  return children.flatMap(([key, child]) =>
    leaves(child, Array.isArray(value) ? `${path}[${key}]` : path ? `${path}.${key}` : key),
  );
}
