// The dialog in which a sentence is split, or joined to the next.

import { element, withMasks } from "../elements.js";
import { textIn } from "./text.js";

const dialog = document.getElementById("breaks");
const length = (text) => Array.from(text).length;

/** Runs of text that each begin with a word, or with the quote or bracket that opens it. */
function pieces(sentence, language) {
  const words = new Intl.Segmenter(language || undefined, { granularity: "word" });
  const starts = [...words.segment(sentence)]
    .filter(({ segment, index }) => {
      const before = sentence.slice(0, index);
      if (!/\S/.test(segment) || !index || /[\p{Ps}\p{Pi}¿¡]$|(^|\s)["']$/u.test(before))
        return false;
      if (segment === "█" && before.endsWith("█")) return false;
      return /\s$/.test(before) || /[\p{L}\p{N}\p{Ps}\p{Pi}█]/u.test(segment);
    })
    .map(({ index }) => index);
  return [0, ...starts].map((start, at) => sentence.slice(start, starts[at]));
}

/** `onChoice` gets the sentences, as offsets, that should replace those that they overlap. */
export function askForBreak({ text, spans, language }, unit, onChoice) {
  const [start, end] = spans[unit];
  const choose = (proposed) => () => {
    dialog.close();
    onChoice(proposed);
  };
  let before = "";
  const choices = pieces(textIn(text, spans[unit]), language).map((piece) => {
    const made = element(before ? "button" : "span", "", ...withMasks(piece));
    const halves = [
      [start, start + length(before.trimEnd())],
      [start + length(before), end],
    ];
    if (before) Object.assign(made, { type: "button", onclick: choose(halves) });
    before += piece;
    return made;
  });
  Object.assign(dialog.querySelector(".gaps"), { lang: language }).replaceChildren(...choices);
  Object.assign(dialog.querySelector("[data-joins]"), {
    hidden: !spans[unit + 1],
    onclick: choose([[start, spans[unit + 1]?.[1]]]),
  });
  dialog.showModal();
}

dialog?.addEventListener("keydown", ({ key, target }) => {
  if (key === "ArrowRight") target.nextElementSibling?.focus();
  if (key === "ArrowLeft") target.previousElementSibling?.focus();
});
