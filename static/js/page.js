// Small behaviours that any page can ask for with a data attribute.

document.addEventListener("click", (event) => {
  const { confirm: question, copy, print } = event.target.closest("button")?.dataset ?? {};
  if (question && !confirm(question)) event.preventDefault();
  if (print !== undefined) window.print();
  if (copy) {
    const field = document.getElementById(copy);
    field.select();
    navigator.clipboard?.writeText(field.value);
  }
});

// Pointing at a statement lights the sentences that it rests on.
for (const type of ["pointerover", "focusin"]) {
  document.addEventListener(type, (event) => {
    for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit");
    const statement = event.target.closest("[data-cites]");
    for (const position of statement?.dataset.cites.trim().split(" ") ?? []) {
      statement
        .closest(".part")
        .querySelector(`[data-sentence="${position}"]`)
        ?.classList.add("lit");
    }
  });
}

// A signature covers the saved text, so it is withheld while an edit is unsaved.
document.addEventListener("input", (event) => {
  const sign = event.target.matches("textarea") && event.target.form?.elements.sign;
  if (sign) sign.hidden = event.target.value !== event.target.defaultValue;
});

const waiting = document.querySelector("[data-reload-after]");
if (waiting) {
  const timer = setTimeout(() => location.replace(location.href), waiting.dataset.reloadAfter);
  // Never while someone is writing.
  for (const type of ["input", "toggle"])
    document.addEventListener(type, () => clearTimeout(timer), true);
}
