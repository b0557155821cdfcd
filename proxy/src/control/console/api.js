// The control API. The token is sent as a header, never as a cookie, so no other site can use it.

export const session = {
  token: () => sessionStorage.getItem("token"),
  name: () => sessionStorage.getItem("name") || undefined,
  /** Whether the token is a session from a sign-in, and not the shared one. */
  isPersonal: () => sessionStorage.getItem("personal") === "true",
  open(token, name, isPersonal = false) {
    sessionStorage.setItem("personal", isPersonal);
    sessionStorage.setItem("token", token);
    sessionStorage.setItem("name", name);
  },
  close: () => sessionStorage.clear(),
};

export const events = new EventTarget();

// An amount must be shown as it was sent, even if a double cannot hold it.
function preserveNumbers(_, value, context) {
  const isAltered = typeof value === "number" && context && String(value) !== context.source;
  return isAltered ? JSON.rawJSON(context.source) : value;
}

/** Calls a route that needs no operator. */
export async function send(path, options = {}) {
  const signal = AbortSignal.timeout(20_000);
  const response = await fetch(`../v1/${path}`, { ...options, signal, cache: "no-store" })
    .catch(() => Promise.reject(new Error("The sidecar did not answer.")));
  if (response.status === 401) events.dispatchEvent(new Event("refused"));
  const text = await response.text();
  if (response.ok) return JSON.parse(text, preserveNumbers);
  const isProblem = response.headers.get("content-type") === "application/problem+json";
  throw new Error(isProblem ? JSON.parse(text).detail : `The sidecar responded with status ${response.status}.`);
}

const call = (path, options = {}) =>
  send(path, { ...options, headers: { ...options.headers, Authorization: `Bearer ${session.token()}` } });

export const get = (path, query) => call(query ? `${path}?${new URLSearchParams(query)}` : path);

/** Posts a decision, and adds the operator's name to it. */
export async function post(path, fields) {
  const body = JSON.stringify({ who: session.name(), ...fields });
  try {
    return await call(path, { method: "POST", headers: { "Content-Type": "application/json" }, body });
  } finally {
    events.dispatchEvent(new Event("changed"));
  }
}
