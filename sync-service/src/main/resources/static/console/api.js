import { store } from "./store.js";

const TOKEN_KEY = "searchsync.token";
const READ_TIMEOUT_MILLIS = 30_000;

/** Kept for this tab alone, and never in a cookie or an address. */
export const token = store(sessionStorage.getItem(TOKEN_KEY));

export async function signIn(candidate) {
  if (/[^\x20-\x7e]/.test(candidate)) throw new Error("A token holds only ASCII characters.");
  try {
    await request("GET", "api/indices?limit=1", { bearer: candidate });
  } catch (failure) {
    if (failure.status === 401) throw new Error("That token is not right.");
    // A service that is waiting for a server has accepted the token, and the console will say why.
    if (failure.status !== 503) throw failure;
  }
  sessionStorage.setItem(TOKEN_KEY, candidate);
  token.set(candidate);
}

export function signOut() {
  sessionStorage.removeItem(TOKEN_KEY);
  token.set(null);
}

/** Leaves out empty parameters. */
export function withQuery(path, parameters = {}) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters)) {
    [value ?? []].flat().filter((one) => one !== "").forEach((one) => query.append(name, one));
  }
  return query.size ? `${path}?${query}` : path;
}

export function indexPath(name, rest = "", parameters) {
  return withQuery(`api/indices/${encodeURIComponent(name)}${rest}`, parameters);
}

export async function call(method, path, options) {
  return parse(await (await request(method, path, options)).text());
}

export const get = (path) => call("GET", path);
export const getText = async (path) => (await request("GET", path)).text();

/** One page of a list, and the cursor of the next if there is one. */
export async function getPage(path) {
  const response = await request("GET", path);
  const link = /<([^>]*)>;\s*rel="next"/.exec(response.headers.get("Link") ?? "");
  return {
    items: parse(await response.text()),
    next: link && new URL(link[1], location.href).searchParams.get("after"),
  };
}

async function request(method, path, { body, type = "application/json", bearer = token.get() } = {}) {
  const response = await fetch(path, {
    method,
    body,
    headers: {
      Authorization: `Bearer ${bearer}`,
      "Searchsync-Wording": "console",
      ...(body !== undefined && { "Content-Type": type }),
    },
    signal: method === "GET" ? AbortSignal.timeout(READ_TIMEOUT_MILLIS) : null,
  }).catch(() => {
    throw new Error("searchsync does not answer. Check that it is running.");
  });
  if (response.ok) return response;
  if (response.status === 401) signOut();
  const problem = await response.json().catch(() => ({}));
  const message = problem.detail ?? `The service answered with HTTP ${response.status}.`;
  throw Object.assign(new Error(message), { status: response.status });
}

/** Keeps integers that a double would round, such as 19-digit keys, as BigInt. */
function parse(text) {
  return JSON.parse(text || "null", (key, value, { source } = {}) =>
    !Number.isSafeInteger(value) && /^-?\d+$/.test(source) ? BigInt(source) : value,
  );
}
