// One way to save, for every plain form: it is sent once, and what was typed stays in this tab,
// marked as unsent, until the server has confirmed it.
// `data-reads` marks a form that changes nothing, and `data-unkept` a field too private to keep.

const { user, pingUrl } = document.body.dataset;
const PREFIX = "pathways-form ";
const VERSIONS = ["saw", "revision", "version"]; // Hidden fields that say what the person saw.
const OURS = ["csrfmiddlewaretoken", "sending", ...VERSIONS];
const PING_MS = 8000;
const BUSY_MS = 5000; // A download leaves the page open, so a form must not stay blocked.

const isSaving = (form) =>
  form?.getAttribute("method") === "post" && !form.hasAttribute("data-reads");
const isTicked = (field) => ["checkbox", "radio"].includes(field.type);
const randomName = () => crypto.getRandomValues(new BigUint64Array(2)).join("").padEnd(16, "0");

function typedFields(form) {
  return [...form.elements].filter(
    (field) =>
      field.name &&
      !field.readOnly &&
      !field.closest("[data-unkept]") &&
      !["hidden", "password", "file", "submit", "button", "fieldset"].includes(field.type),
  );
}

function keyOf(form) {
  const marks = [...form.elements]
    .filter(({ name }) => name && !OURS.includes(name))
    .map(({ name, type, value }) => (type === "hidden" ? `${name}=${value}` : name));
  const place = [user, location.pathname, form.getAttribute("action")];
  return PREFIX + JSON.stringify([...place, ...new Set(marks)]);
}

const idOf = (field) => (isTicked(field) ? `${field.name}=${field.value}` : field.name);

function read(field) {
  if (field.type === "select-multiple") return [...field.selectedOptions].map(({ value }) => value);
  return isTicked(field) ? field.checked : field.value;
}

function write(field, value) {
  if (field.type === "select-multiple")
    for (const option of field.options) option.selected = value.includes(option.value);
  else field[isTicked(field) ? "checked" : "value"] = value;
}

const differs = (field, value) => JSON.stringify(read(field)) !== JSON.stringify(value);
const versionFields = (form) => VERSIONS.map((name) => form.elements[name]).filter(Boolean);

function keep(form, sending) {
  const values = typedFields(form).map((field) => [idOf(field), read(field)]);
  const versions = versionFields(form).map(({ name, value }) => [name, value]);
  const kept = { sending, values: Object.fromEntries(values), versions };
  if (values.length) sessionStorage.setItem(keyOf(form), JSON.stringify(kept));
}

function notify(form, kind) {
  form.querySelector(".unsent")?.remove();
  if (!kind) return;
  form.prepend(document.querySelector(`template[data-unsent="${kind}"]`).content.cloneNode(true));
  form.closest("details")?.setAttribute("open", "");
  form.querySelector(".unsent button")?.addEventListener("click", () => {
    sessionStorage.removeItem(keyOf(form));
    location.replace(location.pathname + location.search);
  });
}

function restore() {
  const answered = document.cookie.match(/(?:^|; )sending=(\w+)/)?.[1];
  const isRefused = document.querySelector("main :is(.errorlist, .notice.error:not(.standing))");
  for (const key of Object.keys(sessionStorage).filter((key) => key.startsWith(PREFIX))) {
    const kept = JSON.parse(sessionStorage[key]);
    if (!answered || kept.sending !== answered) continue;
    if (isRefused) sessionStorage[key] = JSON.stringify({ values: kept.values, versions: [] });
    else sessionStorage.removeItem(key);
  }
  for (const form of [...document.forms].filter(isSaving)) {
    const { values = {}, versions } = JSON.parse(sessionStorage.getItem(keyOf(form)) ?? "{}");
    const unsent = typedFields(form).filter(
      (field) => idOf(field) in values && differs(field, values[idOf(field)]),
    );
    if (!unsent.length) continue;
    for (const field of unsent) write(field, values[idOf(field)]);
    for (const [name, value] of versions)
      if (form.elements[name]) form.elements[name].value = value;
    notify(form, "restored");
    unsent[0].dispatchEvent(new Event("input", { bubbles: true }));
  }
}

/** A browser that cannot reach the server would replace the page, and all that is typed in it. */
async function obstacle() {
  const options = { headers: { Accept: "application/json" }, signal: AbortSignal.timeout(PING_MS) };
  const reply = await fetch(pingUrl, options).catch(() => null);
  if (reply?.ok) return null;
  return reply?.status === 401 ? "signed_out" : "offline";
}

let cleared = null; // The form that is being let through.
let busyUntil = 0;

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (event.defaultPrevented || form === cleared || !isSaving(form)) return;
  event.preventDefault();
  if (Date.now() < busyUntil) return;
  busyUntil = Date.now() + PING_MS;
  const problem = await obstacle();
  busyUntil = problem ? 0 : Date.now() + BUSY_MS;
  notify(form, problem);
  if (problem) return;
  if (!form.elements.sending)
    form.append(
      Object.assign(document.createElement("input"), { type: "hidden", name: "sending" }),
    );
  const { sending } = form.elements;
  if (!sending.value || sending.button !== submitter) sending.value = randomName();
  sending.button = submitter;
  keep(form, sending.value);
  // A job's panel redraws itself every second, and a form outside the page cannot be sent.
  if (!form.isConnected) document.body.append(Object.assign(form, { hidden: true }));
  cleared = form;
  form.requestSubmit(submitter);
  cleared = null;
});

document.addEventListener("input", ({ target: { form } }) => {
  if (!isSaving(form)) return;
  if (form.elements.sending) form.elements.sending.value = "";
  keep(form);
});

restore();
