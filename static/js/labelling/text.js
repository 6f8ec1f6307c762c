// The server counts offsets in code points, and JavaScript does not.

export const textIn = (text, [start, end]) => Array.from(text).slice(start, end).join("");

export function spanOf(words, text) {
  const at = words ? text.indexOf(words) : -1;
  if (at < 0) return null;
  const start = Array.from(text.slice(0, at)).length;
  return [start, start + Array.from(words).length];
}

export const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);
