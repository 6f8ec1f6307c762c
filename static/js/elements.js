export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

export const withMasks = (text) =>
  text.split(/(█+)/).map((part) => (part.startsWith("█") ? element("span", "mask", part) : part));
