// Labels as the palette names them.

import { element } from "../elements.js";
import { word } from "../server.js";

export const palette = document.getElementById("palette");
export const buttons = new Map(
  [...palette.querySelectorAll("[data-key]")].map((button) => [button.dataset.key, button]),
);

export const subtypesOf = (key) =>
  [...buttons.keys()].filter((other) => other.startsWith(`${key}.`));

function chip(key, state) {
  const { dataset = { colour: "none" }, lastElementChild: name } = buttons.get(key) ?? {};
  const made = element(
    "span",
    `chip ${dataset.colour} ${state}`,
    name?.textContent ?? word("none"),
  );
  if (dataset.letter) made.prepend(element("b", "", dataset.letter));
  if (word(state)) made.append(element("span", "visually-hidden", ` (${word(state)})`));
  made.dataset.chip = key;
  return made;
}

/** An empty list is the answer "No label", and null is no answer. */
export const chips = (keys, state = "") =>
  (keys?.length === 0 ? [""] : (keys ?? [])).map((key) => chip(key, state));
