// Elements are only ever built here. Strings become text nodes, so no text can turn into markup.

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

/** Replace an element's children. Lists are flattened, and absent ones left out. */
export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return node;
}

function element(create, selector, rest) {
  const [tag, ...classes] = selector.split(".");
  const node = create(tag || "div");
  node.classList.add(...classes);
  return build(node, rest[0]?.constructor === Object ? rest.shift() : null, rest);
}

/** `h("p.quiet", { id: "x", onclick }, "text", child)`. The attributes are optional. */
export const h = (selector, ...rest) => element((tag) => document.createElement(tag), selector, rest);

export const svg = (selector, ...rest) =>
  element((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag), selector, rest);

/** Text in which *stars* are emphasis, as cards and role-play write it. */
export function prose(text) {
  return text.split(/(\*\*[^*\s][^*\n]*\*\*|\*[^*\s][^*\n]*\*)/).map((part, index) => {
    if (index % 2 === 0) return part;
    return part.startsWith("**") ? h("strong", part.slice(2, -2)) : h("em", part.slice(1, -1));
  });
}

/** Arrow keys move among the items, and Tab stops at only one. `steps` maps a key to a distance. */
export function rove(items, current, steps = { ArrowLeft: -1, ArrowRight: 1 }) {
  const stopAt = (chosen) => items.forEach((item) => (item.tabIndex = item === chosen ? 0 : -1));
  stopAt(current);
  items.forEach((item, index) =>
    item.addEventListener("keydown", (event) => {
      const next = items[index + steps[event.key]];
      if (!next) return;
      event.preventDefault();
      stopAt(next);
      next.focus();
    }),
  );
}
