// Asks the server. Addresses are relative, and so carry the secret.

async function answer(request) {
  const response = await request.catch(() => {
    throw new Error("bestrun is not answering, so nothing was changed. Start it again; the board is kept.");
  });
  const body = await response.json().catch(() => ({ error: response.statusText }));
  if (!response.ok) throw new Error(body.error);
  return body;
}

export const address = (path, query = {}) => `${path}?${new URLSearchParams(query)}`;
export const get = (path, query) => answer(fetch(address(path, query)));

export function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  return answer(fetch(path, { method: "POST", headers, body: JSON.stringify(body) }));
}
