// The server signs an idle person out. This covers the page meanwhile, and keeps what was typed.
import { call, csrfToken } from "./server.js";

const veil = document.getElementById("idle");
const limit = veil.dataset.seconds * 1000;
const lastHeard = () => Number(localStorage.getItem("pathways-heard"));
const heard = () => localStorage.setItem("pathways-heard", Date.now());

async function ping() {
  heard();
  const { problem } = await call(veil.dataset.url);
  if (problem?.kind === "signed_out") veil.showModal();
  else if (!problem) veil.close();
}

for (const type of ["keydown", "pointerdown"]) {
  document.addEventListener(
    type,
    () => !veil.open && Date.now() - lastHeard() > limit / 10 && ping(),
  );
}
setInterval(() => Date.now() - lastHeard() > limit && veil.showModal(), 5000);
addEventListener("focus", () => veil.open && ping());
veil.querySelector("button").addEventListener("click", ping);
veil.addEventListener("keydown", (event) => event.key === "Escape" && event.preventDefault());

// Signing in again changes the token that this page's forms were given.
document.addEventListener("submit", ({ target }) => {
  if (target.elements.csrfmiddlewaretoken && csrfToken())
    target.elements.csrfmiddlewaretoken.value = csrfToken();
});
heard();

const count = document.querySelector("[data-count-url]");
if (count) {
  setInterval(async () => {
    // That header marks it as polling, which does not keep a login alive.
    const reply = await fetch(count.dataset.countUrl, { headers: { "HX-Request": "true" } }).catch(
      () => null,
    );
    if (reply?.ok && !reply.headers.has("HX-Refresh")) count.textContent = await reply.text();
  }, 20000);
}
