// The junior's screen. Labelling happens here; the server sees drafts and the submission.

import { rootOf } from "./choices.js";
import { Drafts } from "./drafts.js";
import { Labeller, element } from "./labeller.js";
import { call, showProblem, word } from "./server.js";

const IDLE_SECONDS = 60; // A longer pause is a break, not reading time.
const byId = (id) => document.getElementById(id);
const { url: queueUrl, user } = byId("bench").dataset;
const note = byId("note");

let seat, drafts, texts, seconds, lastActive, isBusy, retry, similarTimer;

const labeller = new Labeller({
  keys: { " ": "accept", u: "unsure", q: "ask", s: "skip", arrowright: "next", arrowleft: "previous" },
  actions: {
    accept: () => labeller.change((choices, unit) => choices.accept(unit), { advances: true }),
    unsure: () => labeller.change((choices, unit) => choices.toggleUnsure(unit)),
    ask: () => open("ask"),
    skip: () => open("skip"),
    report: () => ask("break", ""),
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

function show(next) {
  seat = next;
  drafts = new Drafts(seat, { url: `${queueUrl}${seat.id}/`, user, read: work });
  const characters = Array.from(seat.text); // Offsets count code points.
  const slice = (start, end) => characters.slice(start, end).join("");
  texts = seat.spans.map((span) => slice(...span));
  byId("post").lang = seat.language === "zh" ? "zh-Hans" : seat.language;
  byId("post").replaceChildren(
    ...seat.spans.flatMap(([start], unit) => [slice(seat.spans[unit - 1]?.[1] ?? start, start), sentence(texts[unit])]),
  );
  for (const hint of document.querySelectorAll("[data-why]")) hint.hidden = hint.dataset.why !== seat.why_no_suggestions;
  for (const tag of document.querySelectorAll("[data-purpose]")) tag.hidden = tag.dataset.purpose !== seat.purpose;
  document.querySelector('[data-action="accept"]').hidden = !seat.suggestions;

  const draft = drafts.recovered ?? seat.draft;
  note.value = draft?.note ?? "";
  [seconds, lastActive] = [draft?.seconds ?? 0, performance.now()];
  const labels = seat.spans.map((_, unit) => (draft?.decided[unit] || draft?.labels[unit]?.length ? draft.labels[unit] : null));
  labeller.start(labels, { offered: seat.suggestions, unsure: draft?.unsure });
  if (drafts.recovered) drafts.changed();
}

function sentence(text) {
  const parts = text.split(/(█+)/).map((part) => (part.startsWith("█") ? element("span", "mask", part) : part));
  const made = element("span", "", element("span", "words", ...parts), element("span", "chips"));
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
    const own = texts.filter((_, unit) => labels[unit]?.some((key) => rootOf(key) === step.dataset.root));
    step.querySelector("ul").replaceChildren(...own.map((text) => element("li", "", text.replace(/█+/g, "…"))));
  }
}

function showSimilar(key) {
  byId("similar").hidden = true;
  clearTimeout(similarTimer);
  const timer = (similarTimer = setTimeout(async () => {
    const { sentences = [] } = await call(`${drafts.url}similar/?${new URLSearchParams({ unit: labeller.unit, key })}`);
    if (timer !== similarTimer) return;
    byId("similar").hidden = !sentences.length;
    byId("similar").querySelector("ul").replaceChildren(...sentences.map((text) => element("li", "", text)));
  }, 400));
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
  showProblem((retry = null));
  // The palette is part of the page, so a new version of the guide needs a new page.
  if (reply.url || reply.seat.scheme !== seat.scheme) return location.assign(reply.url ?? queueUrl);
  history.replaceState(null, "", queueUrl);
  show(reply.seat);
  byId("status").textContent = confirmation;
}

async function refused(problem) {
  drafts.changed();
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

byId("ask").addEventListener("close", ({ target }) => target.returnValue && ask("question", byId("question").value));
byId("skip").addEventListener("close", ({ target: { returnValue: reason } }) => reason && finish("skip/", () => ({ reason }), ""));
note.addEventListener("input", changed);
addEventListener("online", () => drafts.save());
document.addEventListener("visibilitychange", () => document.hidden && drafts.save());

show(JSON.parse(byId("seat").textContent));
showProblem(JSON.parse(sessionStorage.getItem("problem")));
sessionStorage.removeItem("problem");
