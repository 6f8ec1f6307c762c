// The junior's screen. Labelling happens here; the server sees drafts and the submission.

import { rootOf } from "./choices.js";
import { Drafts } from "./drafts.js";
import { element, withMasks } from "./elements.js";
import { noteWork, passNotice } from "./exposure.js";
import { Labeller } from "./labeller.js";
import { call, showProblem, word } from "./server.js";

const IDLE_SECONDS = 60; // A longer pause is a break, not reading time.
const byId = (id) => document.getElementById(id);
const { url: queueUrl, user } = byId("bench").dataset;
const note = byId("note");

const { Timeline } = byId("timeline") ? await import("./timeline.js") : {};
let seat, timeline, drafts, texts, seconds, lastActive, isBusy, retry, similarTimer;

const labeller = new Labeller({
  keys: {
    " ": "accept",
    u: "unsure",
    q: "ask",
    s: "skip",
    m: "onset",
    "!": "escalate",
    "！": "escalate",
    "#": "mask",
    arrowright: "next",
    arrowleft: "previous",
  },
  actions: {
    accept: () => labeller.change((choices, unit) => choices.accept(unit), { advances: true }),
    unsure: () => labeller.change((choices, unit) => choices.toggleUnsure(unit)),
    ask: () => open("ask"),
    skip: () => open("skip"),
    report: () => ask("break", ""),
    escalate,
    mask,
    ...(Timeline && {
      next: () => timeline.go(timeline.position + 1),
      previous: () => timeline.go(timeline.position - 1),
      onset: () => timeline.pick(),
    }),
    submit,
    retry: () => (retry ?? (() => drafts.save()))(),
    overwrite: () => drafts.overwrite(),
    reload() {
      drafts.forget();
      location.reload();
    },
  },
  onChange: changed,
  onRender: showPathway,
  onGuide: showSimilar,
});

async function show(next) {
  seat = next;
  drafts = new Drafts(seat, { url: `${queueUrl}${seat.id}/`, user, read: work });
  noteWork();
  labeller.stop();
  for (const part of document.querySelectorAll("#post, #timeline ol, [data-root] ul"))
    part.replaceChildren();
  const passed = passNotice(seat.revision || seat.draft ? "" : seat.notice);
  if (passed !== "open" && (await passed) === "decline") return finish("decline/", () => ({}), "");
  display(drafts.recovered ?? seat.draft);
  if (drafts.recovered) drafts.changed();
}

function display(draft) {
  const characters = Array.from(seat.text); // Offsets count code points.
  const slice = (start, end) => characters.slice(start, end).join("");
  texts = seat.spans.map((span) => slice(...span));
  byId("post").lang = seat.language === "zh" ? "zh-Hans" : seat.language;
  byId("post").replaceChildren(
    ...seat.spans.flatMap(([start], unit) => [
      slice(seat.spans[unit - 1]?.[1] ?? start, start),
      sentence(Timeline ? word("person") : texts[unit]),
    ]),
  );
  for (const hint of document.querySelectorAll("[data-why]"))
    hint.hidden = hint.dataset.why !== seat.why_no_suggestions;
  for (const tag of document.querySelectorAll("[data-purpose]"))
    tag.hidden = tag.dataset.purpose !== seat.purpose;
  document.querySelector('[data-action="accept"]').hidden = !seat.suggestions;

  if (Timeline)
    timeline = new Timeline(seat.timeline, {
      language: byId("post").lang,
      onset: draft?.onset,
      onPick: pickedOnset,
    });
  note.value = draft?.note ?? "";
  [seconds, lastActive] = [draft?.seconds ?? 0, performance.now()];
  const labels = seat.spans.map((_, unit) =>
    draft?.decided[unit] || draft?.labels[unit]?.length ? draft.labels[unit] : null,
  );
  labeller.start(labels, { offered: seat.suggestions, unsure: draft?.unsure });
}

/** Only the second label has a first message, so marking one chooses it. */
function pickedOnset() {
  const { key } = [...document.querySelectorAll("#palette [data-key]")].at(-1).dataset;
  labeller.change((choices, unit) => choices.set(unit, [key]));
  labeller.showGuide(key);
  labeller.sentences[0].focus({ preventScroll: true });
}

async function escalate() {
  const { problem } = await call(`${drafts.url}escalate/`, {
    unit: labeller.unit,
    message: timeline?.current,
  });
  retry = problem && escalate;
  showProblem(problem);
  if (!problem) byId("status").textContent = word("escalated");
}

async function mask() {
  const reply = await call(`${drafts.url}mask/`, { words: String(getSelection()) });
  showProblem(reply.problem);
  if (reply.problem || reply.seat.id !== seat.id) return;
  Object.assign(seat, {
    text: reply.seat.text,
    timeline: reply.seat.timeline,
    reasons: reply.seat.reasons,
  });
  const { unit } = labeller;
  display(work());
  labeller.go(unit);
  byId("status").textContent = word("masked");
}

function sentence(text) {
  const made = element(
    "span",
    "",
    element("span", "words", ...withMasks(text)),
    element("span", "chips"),
  );
  made.dataset.unit = "";
  made.tabIndex = -1;
  return made;
}

function work() {
  const { labels, unsure } = labeller.choices;
  return {
    labels: labels.map((keys) => keys ?? []),
    decided: labels.map((keys) => keys !== null),
    unsure,
    note: note.value,
    seconds,
    spans: seat.spans,
    revision: seat.revision,
    onset: timeline?.onset,
  };
}

function countTime() {
  seconds += Math.min((performance.now() - lastActive) / 1000, IDLE_SECONDS);
  lastActive = performance.now();
}

function changed() {
  countTime();
  retry = null;
  drafts.changed();
}

function showPathway() {
  const { labels, unanswered } = labeller.choices;
  byId("count").textContent = `${labels.length - unanswered.length} / ${labels.length}`;
  byId("reason").textContent = seat.reasons[labeller.unit] ?? "";
  for (const step of document.querySelectorAll("[data-root]")) {
    const own = texts.filter((_, unit) =>
      labels[unit]?.some((key) => rootOf(key) === step.dataset.root),
    );
    step
      .querySelector("ul")
      .replaceChildren(...own.map((text) => element("li", "", text.replace(/█+/g, "…"))));
  }
}

function showSimilar(key) {
  byId("similar").hidden = true;
  clearTimeout(similarTimer);
  const timer = setTimeout(async () => {
    const { sentences = [] } = await call(
      `${drafts.url}similar/?${new URLSearchParams({ unit: labeller.unit, key })}`,
    );
    if (timer !== similarTimer) return;
    byId("similar").hidden = !sentences.length;
    byId("similar")
      .querySelector("ul")
      .replaceChildren(...sentences.map((text) => element("li", "", text)));
  }, 400);
  similarTimer = timer;
}

function submit() {
  if (!labeller.isComplete()) return;
  countTime();
  finish("submit/", () => ({ ...work(), ...drafts.stamp() }), word("submitted"));
}

async function finish(path, body, confirmation) {
  if (isBusy) return;
  isBusy = true;
  clearTimeout(drafts.timer);
  await drafts.saving;
  const reply = await call(drafts.url + path, body());
  isBusy = false;
  if (reply.problem) {
    retry = () => finish(path, body, confirmation);
    return refused(reply.problem);
  }
  drafts.forget();
  retry = null;
  showProblem(null);
  // The palette is part of the page, so a new version of the guide needs a new page.
  if (reply.url || reply.seat.scheme !== seat.scheme) return location.assign(reply.url ?? queueUrl);
  history.replaceState(null, "", queueUrl);
  show(reply.seat);
  byId("status").textContent = confirmation;
}

async function refused(problem) {
  if (labeller.sentences.length) drafts.changed();
  if (!["UnknownLabels", "SentencesChanged"].includes(problem.kind)) return drafts.failed(problem);
  await drafts.save();
  if (drafts.isDirty) return;
  sessionStorage.setItem("problem", JSON.stringify(problem));
  location.reload();
}

function open(name) {
  byId(name).returnValue = "";
  byId(name).showModal();
}

async function ask(kind, text) {
  const { problem } = await call(`${drafts.url}ask/`, { kind, text, unit: labeller.unit });
  retry = problem && (() => ask(kind, text));
  showProblem(problem);
  if (problem) return;
  byId("question").value = "";
  byId("status").textContent = word("sent");
}

byId("ask").addEventListener(
  "close",
  ({ target }) => target.returnValue && ask("question", byId("question").value),
);
byId("skip").addEventListener(
  "close",
  ({ target: { returnValue: reason } }) => reason && finish("skip/", () => ({ reason }), ""),
);
// Pressing the button must not end the selection that it is to mask.
document
  .querySelector('[data-action="mask"]')
  .addEventListener("mousedown", (event) => event.preventDefault());
note.addEventListener("input", changed);
addEventListener("online", () => drafts.save());
document.addEventListener("visibilitychange", () => document.hidden && drafts.save());

show(JSON.parse(byId("seat").textContent));
showProblem(JSON.parse(sessionStorage.getItem("problem")));
sessionStorage.removeItem("problem");
