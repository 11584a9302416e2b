// Asks the server. Addresses are relative, and so carry the secret.

const QUICK_MS = 15000;
export const SLOW_MS = 60000;

// No reply came, so it is not known whether the server did what was asked.
export class NoReply extends Error {
  constructor() {
    super("bestrun is not answering. The board is kept, and the page will show it as soon as bestrun is back.");
  }
}

export function address(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== null && value !== undefined);
  return `${path}?${new URLSearchParams(given)}`;
}

async function send(url, options, patience) {
  let response, body;
  try {
    response = await fetch(url, { ...options, signal: AbortSignal.timeout(patience) });
    body = await response.text();
  } catch {
    throw new NoReply();
  }
  if (response.ok) return JSON.parse(body);
  const isOurs = response.headers.get("Content-Type") === "application/json";
  throw new Error(isOurs ? JSON.parse(body).error : response.statusText);
}

export const get = (path, query, patience = QUICK_MS) => send(address(path, query), {}, patience);

export function post(path, query, body, patience = QUICK_MS) {
  const headers = { "Content-Type": "application/json" };
  return send(address(path, query), { method: "POST", headers, body: JSON.stringify(body) }, patience);
}
