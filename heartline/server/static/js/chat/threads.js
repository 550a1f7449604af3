import { get } from "../api.js";
import { iconButton, loaded, paged } from "../controls.js";
import { closeDialogs } from "../dialog.js";
import { h } from "../dom.js";
import { go, href } from "../route.js";
import { herPath } from "../session.js";
import { dayName, shortDate } from "../time.js";
import { t } from "../words.js";

let current = null;

export function markThread(name) {
  current = name;
  document.querySelectorAll("[data-thread]").forEach(mark);
}

function mark(link) {
  link.ariaCurrent = link.dataset.thread === current ? "true" : null;
  return link;
}

function item({ name, opening, last_at }) {
  const attributes = { href: href("chat", { thread: name }), "data-thread": name, onclick: closeDialogs };
  return h("li", mark(h("a", attributes, h("span", opening), h("time", dayName(last_at, shortDate)))));
}

export function threadList() {
  const fetchPage = (offset) => get(herPath("/threads"), { offset });
  return loaded(".threads", () => paged("ul", fetchPage, item, h("p.hint", t("no_threads"))));
}

export const newThreadButton = () =>
  iconButton("plus", t("new_thread"), () => go(href("chat", { thread: `web-${Date.now().toString(36)}` })));
