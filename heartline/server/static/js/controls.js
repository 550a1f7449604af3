// Buttons, fields, and the states that every view shares: loading, empty and failed.

import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./words.js";

export function toast(text, action) {
  const note = h(".toast", h("span", text), action);
  action?.addEventListener("click", () => note.remove());
  fill(document.getElementById("toasts"), note);
  setTimeout(() => note.remove(), action ? 12_000 : 6000);
}

/** Runs an action once at a time. The control keeps its focus meanwhile, which `disabled` would lose. */
async function busily(control, action, onError) {
  if (control.ariaBusy) return;
  control.ariaBusy = "true";
  try {
    await action();
  } catch (error) {
    onError(error);
  } finally {
    control.ariaBusy = null;
  }
}

export function button(content, action, kind = "plain", attributes = {}) {
  const onclick = () => busily(node, action, (error) => toast(error.message));
  const node = h(`button.${kind}`, { type: "button", onclick, ...attributes }, content);
  return node;
}

export const iconButton = (name, label, action, attributes = {}) =>
  button(icon(name), action, "tool", { "aria-label": label, title: label, ...attributes });

export const iconLink = (name, label, href) => h("a.tool", { href, "aria-label": label, title: label }, icon(name));

export const submit = (label, kind = "primary", value = "") => h(`button.${kind}`, { value }, label);

export const field = (label, control, hint) =>
  h("label.field", h("span.label", label), control, hint && h("span.hint", hint));

export const choice = (label, attributes) => h("label.choice", h("input", attributes), h("span", label));

/** One of a few values, as radio buttons. */
export function segments(label, name, options, chosen, onChoose) {
  const one = ([value, text]) =>
    choice(text, { type: "radio", name, value, checked: value === chosen, onchange: () => onChoose?.(value) });
  return h(".segments", { role: "radiogroup", "aria-label": label }, Object.entries(options).map(one));
}

/** `onSubmit(values, pressed)`. What it throws is shown above the last child, and the input is kept. */
export function form(onSubmit, ...children) {
  const problem = h("p.problem", { role: "alert" });
  const onsubmit = (event) => {
    event.preventDefault();
    fill(problem);
    const values = Object.fromEntries(new FormData(node));
    const action = () => onSubmit(values, event.submitter?.value);
    busily(event.submitter ?? node, action, (error) => fill(problem, error.message));
  };
  const node = h("form", { onsubmit }, children.slice(0, -1), problem, children.at(-1));
  return node;
}

export const dots = () => h("span.dots", { role: "img", "aria-label": t("loading") }, h("i"), h("i"), h("i"));

export const empty = (name, title, text) => h(".empty", icon(name), h("p.empty-title", title), h("p", text));

export const failure = (error, retry) =>
  h(".failure", { role: "alert" }, h("p", error.message), button(t("retry"), retry));

/** Fill `node` with what `draw` resolves to. The last call wins, and old content stays until then. */
export async function load(node, draw) {
  const ticket = (node.ticket = Symbol());
  if (!node.hasChildNodes()) fill(node, h(".loading", dots()));
  const content = await draw().catch((error) => failure(error, () => load(fill(node), draw)));
  if (node.ticket !== ticket) return;
  const hadFocus = node.contains(document.activeElement);
  fill(node, content);
  if (hadFocus) Object.assign(node, { tabIndex: -1 }).focus({ preventScroll: true });
}

export function loaded(selector, draw) {
  const node = h(selector);
  node.reload = () => load(node, draw);
  node.reload();
  return node;
}

/** A list that grows by pages. `fetchPage(offset)` resolves to `{ items, more }`. */
export async function paged(selector, fetchPage, drawItem, whenEmpty) {
  const list = h(selector);
  let offset = 0;
  const extend = async () => {
    const page = await fetchPage(offset);
    offset += page.items.length;
    list.append(...page.items.map(drawItem));
    more.hidden = !page.more;
  };
  const more = button(t("more"), extend, "quiet.more");
  await extend();
  return offset ? [list, more] : whenEmpty;
}

export function page(title, lede, ...children) {
  return h(".page", h("header.page-head", h("h1", { tabindex: -1 }, title), lede && h("p", lede)), children);
}

export const section = (title, ...children) => h("section.section", h("h2", title), children);
