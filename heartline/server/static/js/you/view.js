import { call, get } from "../api.js";
import { iconButton, loaded, page, paged, section } from "../controls.js";
import { quotedMemory } from "../diary/memory.js";
import { h } from "../dom.js";
import { href } from "../route.js";
import { herPath, session } from "../session.js";
import { now, period, wall } from "../time.js";
import { t } from "../words.js";
import { factSection, remove } from "./facts.js";

function listSection(name, drawItem) {
  const fetchPage = (offset) => get(herPath(`/${name}`), { offset });
  const list = loaded("div", () =>
    paged("ul.rows", fetchPage, (item) => drawItem(item, list.reload), h("p.hint", t(`no_${name}`))),
  );
  return section(t(name), list);
}

function plan(item, onChange) {
  const state = !item.open ? "plan_closed" : wall(item.end) > wall(now()) ? "plan_ahead" : "plan_past";
  const source = item.turn_id && h("a", { href: href("chat", { turn: item.turn_id }) }, t("open_conversation"));
  return h(
    "li.row",
    h("div", h("p.words", item.text), h("p.meta", h("span.chip", t(state)), h("span", period(item)), source)),
    h(".tools", iconButton("forget", t("remove"), () => remove(item, onChange))),
  );
}

function alias({ word, memories }, onChange) {
  const unbind = () => call("DELETE", herPath("/aliases"), { query: { word } }).then(onChange);
  return h(
    "li.row",
    h("div", h("p.words", h("q", word)), h("ul.quotes", memories.map(quotedMemory))),
    h(".tools", iconButton("close", t("unalias", word), unbind)),
  );
}

async function backlog() {
  const { waiting, last_error } = await get(herPath("/backlog"));
  return waiting > 0 && h("p.notice", t("backlog", waiting), last_error && h("span.hint", last_error));
}

export const youView = () =>
  page(
    t("you_title", session.her.name),
    t("you_lede"),
    loaded(".backlog", backlog),
    factSection(),
    listSection("plans", plan),
    listSection("aliases", alias),
  );
