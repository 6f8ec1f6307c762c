export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** `kindAt` names what the mask at an offset, in code points, hides. */
export function withMasks(text, kindAt = () => "") {
  let offset = 0;
  return text.split(/(█+)/).map((part) => {
    const start = offset;
    offset += Array.from(part).length;
    if (!part.startsWith("█")) return part;
    const mask = element("span", "mask", part);
    mask.dataset.kind = kindAt(start);
    return mask;
  });
}
