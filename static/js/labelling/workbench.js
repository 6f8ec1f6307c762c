// The junior's screen. Labelling happens here; the server sees drafts and the submission.

import { element } from "../elements.js";
import { noteWork, passNotice } from "../exposure.js";
import { call } from "../server.js";
import { askForBreak } from "./breaks.js";
import { buttons } from "./chips.js";
import { Drafts } from "./drafts.js";
import { Labeller } from "./labeller.js";
import { flush, post } from "./outbox.js";
import { say, setProblem } from "./problems.js";
import { isSame, spanOf, textIn } from "./text.js";
import { clearTranscript, drawTranscript, showRival } from "./transcript.js";

const IDLE_SECONDS = 60; // A longer pause is a break, not reading time.
const byId = (id) => document.getElementById(id);
const { url: seatsUrl, queueUrl } = byId("bench").dataset;
const note = byId("note");

const { Timeline } = byId("timeline") ? await import("../timeline.js") : {};
let seat, timeline, drafts, carried, seconds, lastActive, retry, similarTimer, hasMasked;

const labeller = new Labeller({
  keys: {
    u: "unsure",
    q: "ask",
    s: "skip",
    m: "onset",
    "!": "escalate",
    "#": "mask",
    arrowright: "next",
    arrowleft: "previous",
  },
  actions: {
    unsure: () => labeller.change((choices, unit) => choices.toggleUnsure(unit)),
    ask,
    skip: () => seat.revision || open("skip"),
    escalate: () => report("escalate", { span: sentenceInHand(), message: timeline?.current }),
    mask,
    ...(byId("breaks") && {
      split: () => askForBreak(seat, labeller.unit, (proposed) => report("split", { proposed })),
    }),
    ...(Timeline && {
      next: () => timeline.go(timeline.position + 1),
      previous: () => timeline.go(timeline.position - 1),
      onset: () => timeline.pick(),
    }),
    submit,
    retry: () => (retry ?? (() => drafts.save()))(),
    theirs: () => drafts.takeTheirs(),
    mine: () => drafts.keepMine(),
    reload: () => drafts.save().then(() => location.reload()),
  },
  onChange: changed,
  onRender() {
    byId("reason").textContent = seat.reasons[labeller.unit] ?? "";
  },
  onGuide: showSimilar,
});

async function show(next) {
  seat = next;
  labeller.stop();
  clearTranscript();
  byId("timeline")?.querySelector("ol").replaceChildren();
  noteWork();
  drafts = new Drafts(seat, {
    url: `${seatsUrl}${seat.id}/`,
    onMoved,
    onRival: (rival) => showRival(rival, seat.spans, labeller.choices?.labels),
  });
  // Only the server carries work over to a post that has changed. Its reply then shows the post.
  if (drafts.work && drafts.work.version !== seat.version) return drafts.save();
  const passed = passNotice(seat.revision || seat.draft || drafts.work ? "" : seat.notice);
  if (passed !== "open" && (await passed) === "decline") return finish("decline/", () => ({}));
  display(drafts.work ?? seat.draft);
}

function display(draft, unit) {
  drawTranscript(seat);
  for (const part of document.querySelectorAll("[data-why], [data-purpose], [data-changed]")) {
    const { why, purpose, changed } = part.dataset;
    part.hidden = !(
      why === seat.why_no_suggestions ||
      purpose === seat.purpose ||
      seat.changed.includes(changed)
    );
  }
  document.querySelector('[data-action="skip"]').hidden = seat.revision > 0;
  byId("keep-answer").hidden = !seat.revision;
  if (Timeline)
    timeline = new Timeline(seat.timeline, {
      language: byId("post").lang,
      onset: draft?.onset,
      labeller,
    });
  if (note.value !== (draft?.note ?? "")) note.value = draft?.note ?? "";
  [seconds, lastActive] = [draft?.seconds ?? 0, performance.now()];
  const labels = seat.spans.map((_, unit) => (draft?.decided[unit] ? draft.labels[unit] : null));
  carried = seat.spans.map((_, unit) =>
    (draft && !labels[unit] ? draft.labels[unit] : [])
      .map((key) => seat.successors[key] ?? key)
      .filter((key) => buttons.has(key)),
  );
  const offered = carried.map((keys, unit) => (keys.length ? keys : seat.suggestions?.[unit]));
  const chaining = {
    texts: seat.spans.map((span) => textIn(seat.text, span)),
    language: seat.language,
    chains: draft?.chains,
    suggested: seat.suggested_chains,
  };
  labeller.start(labels, { unit, offered, chaining, unsure: draft?.unsure, likely: seat.likely });
}

/** The post, or the work on it, is no longer what the page shows. */
function onMoved(present) {
  if (!/[^░]/.test(present.text)) return location.assign(queueUrl); // Flagged, and opted out of.
  // The palette is part of the page, so a new version of the guide needs a new page.
  if (present.scheme !== seat.scheme)
    return labeller.sentences.length
      ? setProblem("draft", { kind: "NewGuide" })
      : location.reload();
  const [start] = labeller.sentences.length ? seat.spans[labeller.unit] : [];
  seat = present;
  if (hasMasked) seat.changed = seat.changed.filter((part) => part !== "text");
  hasMasked = false;
  display(seat.draft, start && seat.spans.findIndex(([, end]) => end > start));
}

function work() {
  const { labels, offered, unsure, chains } = labeller.choices;
  return {
    labels: labels.map((keys, unit) => keys ?? (offered[unit] ? carried[unit] : [])),
    decided: labels.map((keys) => keys !== null),
    unsure,
    chains,
    note: note.value,
    seconds,
    spans: seat.spans,
    version: seat.version,
    onset: timeline?.onset,
  };
}

function countTime() {
  seconds += Math.min((performance.now() - lastActive) / 1000, IDLE_SECONDS);
  lastActive = performance.now();
}

function changed() {
  if (!labeller.sentences.length) return;
  countTime();
  timeline?.followLabel();
  retry = null;
  setProblem("action", null);
  drafts.changed(work());
}

function showSimilar(key) {
  byId("similar").hidden = true;
  clearTimeout(similarTimer);
  const [start, end] = seat.spans[labeller.unit];
  const url = `${drafts.url}similar/?${new URLSearchParams({ start, end, key })}`;
  const timer = setTimeout(async () => {
    const { sentences = [] } = await call(url);
    if (timer !== similarTimer) return;
    byId("similar").hidden = !sentences.length;
    byId("similar")
      .querySelector("ul")
      .replaceChildren(...sentences.map((text) => element("li", "", text)));
  }, 400);
  similarTimer = timer;
}

const sentenceInHand = () => (byId("breaks") ? seat.spans[labeller.unit] : null);

async function report(kind, body, about = seat) {
  say("sending");
  const url = `${seatsUrl}${about.id}/${kind === "split" ? "ask" : kind}/`;
  await post(kind, url, { ...body, ticket: about.ticket });
  say(`sent-${kind}`);
}

function ask() {
  const span = sentenceInHand();
  const [dialog, question] = [byId("ask"), byId("question")];
  dialog.querySelector("q").textContent = span ? textIn(seat.text, span) : "";
  // On submit rather than on close, which comes a moment later, and could be lost to a reload.
  dialog.onsubmit = ({ submitter }) => {
    if (!submitter.value) return;
    report("ask", { span, text: question.value });
    question.value = "";
    sessionStorage.removeItem(unaskedName());
  };
  question.value = sessionStorage.getItem(unaskedName()) ?? "";
  open("ask");
}

const unaskedName = () => `pathways-question ${document.body.dataset.user} ${seat.id}`;

async function mask() {
  const [words, { id }] = [String(getSelection()).trim(), seat];
  const holder = (seat.timeline?.messages ?? [seat]).find(({ text }) => spanOf(words, text));
  setProblem("action", holder ? null : { kind: "unselected" });
  if (!holder) return;
  await report("mask", { span: spanOf(words, holder.text), message: seat.timeline && holder.id });
  if (seat.id !== id) return;
  hasMasked = true;
  drafts.changed(work());
  await drafts.save();
  say("sent-mask");
}

function submit() {
  if (drafts.rival || !labeller.isComplete()) return;
  countTime();
  finish("submit/", () => drafts.body({ ...work(), chains: labeller.chaining.value }), "submitted");
}

function finish(path, body, confirmation) {
  const shown = seat;
  return labeller.whileSending(async () => {
    await Promise.all([drafts.pause(), flush()]);
    // That save may have found the post changed, and the rater has not seen it yet.
    if (path === "submit/" && (seat !== shown || drafts.rival)) return;
    const { problem, url, seat: next } = await call(drafts.url + path, body());
    retry = problem && (() => finish(path, body, confirmation));
    if (problem) return refused(problem);
    drafts.forget();
    for (const source of ["action", "draft"]) setProblem(source, null);
    if (url || next.scheme !== seat.scheme) {
      labeller.stop();
      return location.assign(url ?? queueUrl);
    }
    history.replaceState(null, "", queueUrl);
    queueMicrotask(() => say(confirmation));
    show(next);
  });
}

async function refused(problem) {
  if (labeller.sentences.length) drafts.changed(work());
  if (problem.seat) return drafts.failed(problem);
  if (!["UnknownLabels", "ViewChanged"].includes(problem.kind))
    return setProblem("action", problem);
  const { version } = seat;
  await drafts.save();
  if (!drafts.isDirty && isSame(version, seat.version)) location.reload();
}

function open(name) {
  byId(name).returnValue = "";
  byId(name).showModal();
}

byId("skip").addEventListener(
  "close",
  ({ target: { returnValue: reason } }) => reason && finish("skip/", () => ({ reason })),
);
byId("question").addEventListener("input", ({ target }) =>
  sessionStorage.setItem(unaskedName(), target.value),
);
// Pressing a button must not end the selection that is to be masked.
for (const button of document.querySelectorAll('[data-action="mask"], [popovertarget]'))
  button.addEventListener("mousedown", (event) => event.preventDefault());
note.addEventListener("input", changed);
addEventListener("online", () => drafts.save());
document.addEventListener("visibilitychange", () => document.hidden && drafts.save());

show(JSON.parse(byId("seat").textContent));
