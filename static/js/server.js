// Talking to the server, and saying plainly when that fails.

const TIMEOUT_MS = 20000;
export const RETRY_MS = 5000;

/** Whether the same request may well succeed later. */
export const isPassing = (problem) => ["offline", "signed_out"].includes(problem.kind);

export const randomName = () => crypto.getRandomValues(new Uint32Array(2)).join("");

export const word = (name) => document.querySelector(`[data-word="${name}"]`)?.textContent ?? "";

// Read each time, since signing in again changes it.
export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? "";

/** Never throws. A failure comes back as {problem: {kind, message}}. */
export async function call(url, body) {
  try {
    const response = await fetch(url, {
      method: body ? "POST" : "GET",
      body: body && JSON.stringify(body, (_, value) => value?.toWellFormed?.() ?? value),
      headers: {
        Accept: "application/json",
        "X-CSRFToken": csrfToken(),
      },
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const reply = await response.json();
    if (response.ok) return reply;
    if (response.status < 500) return { problem: reply };
  } catch {
    // No network, or a proxy's error page: the same to the rater.
  }
  return { problem: { kind: "offline" } };
}
