// Requests to the service. The token lives for this tab only, and never in a cookie or an address.

const STORED = "webwell.token";
let token = recall("sessionStorage", STORED);

/** Storage can be switched off, and then the page only forgets sooner. */
export function recall(storage, name) {
  try {
    return window[storage].getItem(name) ?? "";
  } catch {
    return "";
  }
}

export function remember(storage, name, value) {
  try {
    window[storage].setItem(name, value);
  } catch {
    // As in `recall`.
  }
}

export const hasToken = () => token !== "";

export function setToken(value) {
  token = value;
  remember("sessionStorage", STORED, value);
}

/** A request that did not run. `status` is 0 if no reply came. */
export class Refused extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export async function request(method, path, body, signal) {
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  const options = { method, headers, signal, body: body && JSON.stringify(body) };
  const response = await fetch(path, options).catch(() => null);
  const reply = await response?.json().catch(() => null);
  if (response?.ok && reply) return reply;
  if (response?.status === 401) window.dispatchEvent(new Event("token-refused"));
  throw new Refused(response?.status ?? 0, reply?.error ?? `HTTP ${response?.status}`);
}
