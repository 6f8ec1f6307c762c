// The page on which summaries are read and signed.

// Pointing at a statement lights the sentences that it rests on.
for (const type of ["pointerover", "focusin"]) {
  document.addEventListener(type, ({ target }) => {
    for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit");
    const statement = target.closest("[data-cites]");
    for (const position of statement?.dataset.cites.trim().split(" ") ?? []) {
      statement
        .closest(".part")
        .querySelector(`[data-sentence="${position}"]`)
        ?.classList.add("lit");
    }
  });
}

// A signature covers the saved text, so it is withheld while the editor holds any other.
function withholdSignatures() {
  for (const editor of document.querySelectorAll(".part textarea")) {
    const sign = editor.closest(".part").querySelector("[name=sign]");
    if (sign) sign.hidden = editor.value !== editor.defaultValue;
  }
}
document.addEventListener("input", withholdSignatures);
withholdSignatures();

// What is typed survives a reload, so only writing and reading the sources need hold it up.
const waiting = document.querySelector("[data-drafting]");
if (waiting) {
  const timer = setInterval(() => {
    if (document.querySelector(".part details[open]:is(:focus-within, :hover)")) return;
    clearInterval(timer);
    location.reload();
  }, 1500);
}
