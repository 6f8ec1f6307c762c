// The notice that says what was not saved. It stays until whatever raised it has succeeded.

import { word } from "../server.js";

const problems = { action: null, choice: null, draft: null }; // The first that is set is shown.

export function setProblem(source, problem) {
  problems[source] = problem;
  const shown = Object.values(problems).find(Boolean);
  const box = document.getElementById("problem");
  box.hidden = !shown;
  if (!shown) return;
  document.getElementById("problem-text").textContent = word(shown.kind) || shown.message;
  for (const option of box.querySelectorAll("[data-when]"))
    option.hidden = !option.dataset.when.split(" ").includes(shown.kind);
}

export function say(name) {
  document.getElementById("status").textContent = word(name);
}
