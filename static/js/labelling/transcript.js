// The post as a rater codes it: a row for each sentence, with its labels in the margin.

import { element, withMasks } from "../elements.js";
import { word } from "../server.js";
import { chips } from "./chips.js";
import { isSame, textIn } from "./text.js";

const post = document.getElementById("post");
const earlier = document.getElementById("earlier");

export function clearTranscript() {
  for (const part of [post, earlier]) part.replaceChildren();
}

export function drawTranscript(seat) {
  post.lang = seat.language === "zh" ? "zh-Hans" : seat.language;
  post.replaceChildren(...seat.spans.map((span) => row(seat, span)));
  earlier.innerHTML = seat.earlier; // From a template, which has escaped it.
}

function row(seat, span) {
  const kindAt = (offset) => word(`mask-${seat.masks[span[0] + offset]}`);
  const words = seat.timeline ? [word("person")] : withMasks(textIn(seat.text, span), kindAt);
  const margin = element("div", "margin", element("span", "chips"), element("span", "rival"));
  margin.lang = document.documentElement.lang;
  const made = element("li", "", element("span", "words", ...words), margin);
  made.dataset.unit = "";
  made.tabIndex = -1;
  return made;
}

/** Beside each sentence, what another tab has for it, where that differs. Null removes them. */
export function showRival(rival, spans, labels) {
  post.querySelectorAll(".rival").forEach((place, unit) => {
    const at = rival?.draft?.spans.findIndex((span) => isSame(span, spans[unit]));
    const theirs = rival?.draft?.decided[at] ? rival.draft.labels[at] : null;
    const differs = theirs && !isSame(theirs, labels[unit]);
    place.replaceChildren(
      ...(differs ? [element("small", "", word("other_tab")), ...chips(theirs, "carried")] : []),
    );
  });
  const note = document.getElementById("rival-note");
  note.hidden = !rival?.draft?.note || rival.draft.note === document.getElementById("note").value;
  note.querySelector("q").textContent = rival?.draft?.note;
}
