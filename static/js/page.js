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

const waiting = document.querySelector("[data-reload-after]");
if (waiting) {
  const timer = setTimeout(() => location.replace(location.href), waiting.dataset.reloadAfter);
  // Never while someone is writing.
  for (const type of ["input", "toggle"])
    document.addEventListener(type, () => clearTimeout(timer), true);
}
