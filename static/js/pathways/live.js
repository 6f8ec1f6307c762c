// The diagram beside the work. The server draws it, so that it is the one that will be signed.

const PAUSE_MS = 200;

export class LiveDiagram {
  constructor(holder) {
    this.holder = holder;
  }

  clear() {
    this.wanted = null;
    this.holder.replaceChildren();
  }

  show(pathway) {
    const wanted = JSON.stringify(pathway, (_, value) => value?.toWellFormed?.() ?? value);
    if (wanted === this.wanted) return;
    this.wanted = wanted;
    this.holder.ariaBusy = "true";
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.draw(wanted), PAUSE_MS);
  }

  async draw(body) {
    const headers = {
      Accept: "application/json",
      "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? "",
    };
    const { html } = await fetch(this.holder.dataset.url, { method: "POST", body, headers })
      .then((reply) => reply.json())
      .catch(() => ({}));
    if (body !== this.wanted) return;
    // With no answer it stays dimmed, and the next key asks again.
    if (html) Object.assign(this.holder, { innerHTML: html, ariaBusy: null });
    else this.wanted = null;
  }
}
