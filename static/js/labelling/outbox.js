// Escalations, questions and masks. Each is kept in the browser, and shown as unsent on every page,
// until the server has confirmed it.

import { call, isPassing, RETRY_MS, randomName, word } from "../server.js";

const PREFIX = `pathways-outbox ${document.body.dataset.user} `;
// The workbench has a place of its own for it, which stays in view.
const box = [...document.querySelectorAll("[data-outbox]")].at(-1);
const line = box.querySelector("template");
const waiting = new Map(); // By name: what to do once this page has sent it.
let sending = Promise.resolve();
let timer;

const names = () =>
  Object.keys(localStorage)
    .filter((name) => name.startsWith(PREFIX))
    .sort();
const read = (name) => JSON.parse(localStorage.getItem(name));

/** Resolves when it has arrived, however much later that is. */
export function post(kind, url, body) {
  const key = randomName();
  const name = `${PREFIX}${Date.now()} ${key}`;
  localStorage.setItem(name, JSON.stringify({ kind, url, body: { ...body, key } }));
  flush();
  return new Promise((resolve) => waiting.set(name, resolve));
}

export function flush() {
  clearTimeout(timer);
  sending = sending.then(async () => {
    for (const name of names()) await send(name);
    render();
  });
  return sending;
}

async function send(name) {
  const entry = read(name);
  if (!entry || entry.refusal) return;
  const { problem } = await call(entry.url, entry.body);
  if (!problem) {
    localStorage.removeItem(name);
    waiting.get(name)?.();
  } else if (isPassing(problem)) {
    clearTimeout(timer);
    timer = setTimeout(flush, RETRY_MS);
  } else localStorage.setItem(name, JSON.stringify({ ...entry, refusal: problem.message }));
}

function render() {
  const lines = names().map((name) => {
    const { kind, body, refusal } = read(name);
    const made = line.content.firstElementChild.cloneNode(true);
    const [title, typed, why, button] = made.querySelectorAll("strong, q, span, button");
    title.textContent = word(`unsent-${kind}`);
    Object.assign(typed, { textContent: body.text, hidden: !body.text });
    why.textContent = refusal ?? word("unsent-retrying");
    button.textContent = word(refusal ? "unsent-dismiss" : "unsent-retry");
    button.onclick = () => {
      if (refusal) localStorage.removeItem(name);
      flush();
    };
    return made;
  });
  box.querySelector("div").replaceChildren(...lines);
}

addEventListener("online", flush);
render();
flush();
