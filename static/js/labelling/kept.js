// A copy of work in the browser. It holds labels and notes, never a post.

export class Kept {
  constructor(url) {
    this.name = `pathways-work ${document.body.dataset.user} ${url}`;
  }

  /** This tab's own copy, or else what a closed tab left unsent. */
  read() {
    return JSON.parse(sessionStorage.getItem(this.name) ?? localStorage.getItem(this.name));
  }

  write(copy) {
    const text = JSON.stringify(copy);
    sessionStorage.setItem(this.name, text);
    if (copy.isSent) localStorage.removeItem(this.name);
    else localStorage.setItem(this.name, text);
  }

  forget() {
    for (const storage of [sessionStorage, localStorage]) storage.removeItem(this.name);
  }
}
