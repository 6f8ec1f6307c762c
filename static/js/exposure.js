// Looking after the rater: a notice before a flagged post, and a reminder to take a break.
const BREAK_MS = 5 * 60000; // A pause this long counts as one.
const notice = document.getElementById("notice");
const reminder = document.getElementById("break");

// Django changes this cookie at each sign-in, so a choice does not pass to whoever comes next.
const signIn = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
if ((sessionStorage.getItem("sign-in") ?? signIn) !== signIn)
  for (const name of ["opens-flagged", "working"]) sessionStorage.removeItem(name);
sessionStorage.setItem("sign-in", signIn);

/** Resolves to "open" or "decline". Until then, nothing of the post is on the page. */
export function passNotice(kind) {
  if (!kind || sessionStorage.getItem("opens-flagged")) return "open";
  for (const text of notice.querySelectorAll("[data-notice]"))
    text.hidden = text.dataset.notice !== kind;
  notice.returnValue = "";
  notice.showModal();
  return new Promise((resolve) => {
    notice.onclose = () => {
      if (notice.returnValue === "open" && document.getElementById("opens-flagged").checked)
        sessionStorage.setItem("opens-flagged", "yes");
      resolve(notice.returnValue || "decline");
    };
  });
}

// The Enter that submitted the last post must not open this one too.
notice.addEventListener("keydown", (event) => event.repeat && event.preventDefault());

export function noteWork() {
  const now = Date.now();
  const { since = now, last = 0 } = JSON.parse(sessionStorage.getItem("working")) ?? {};
  const start = now - last > BREAK_MS ? now : since;
  sessionStorage.setItem("working", JSON.stringify({ since: start, last: now }));
  reminder.hidden = now - start < reminder.dataset.minutes * 60000;
}
