// How a memory is shown: as a quotation, or as an entry of the diary with its tools.

import { post } from "../api.js";
import { iconButton, iconLink, toast } from "../controls.js";
import { askText } from "../dialog.js";
import { h, prose } from "../dom.js";
import { href, hrefOfTurn } from "../route.js";
import { herPath, session } from "../session.js";
import { clock, dayOf, moment, period } from "../time.js";
import { t } from "../words.js";

export const speaker = (memory) => memory.speaker || (memory.role === "user" ? t("you") : session.her.name);

export const spanChips = (spans) =>
  h("ul.spans", spans.map((span) => h("li", h("q", span.text), h("span", period(span)))));

function routes({ why }) {
  const names = Object.keys(why).map((route) => t(`route_${route}`));
  const ranks = Object.values(why).map((rank, index) => t("ranked", names[index], rank));
  return names.length > 0 && h("span.chip", { title: ranks.join("\n") }, names.join(" · "));
}

export function quotedMemory(memory) {
  const when = h("a", { href: hrefOfTurn(memory, dayOf(memory.said_at)) }, moment(memory.said_at));
  return h("li", h("p.words", prose(memory.text)), h("p.meta", h("span", speaker(memory)), when, routes(memory)));
}

async function nameIt(memory) {
  const bind = (word) => post(herPath("/aliases"), { word, memories: [memory.id] });
  if (await askText(t("alias_this"), t("alias_word"), { hint: t("alias_hint"), maxlength: 100 }, bind)) {
    toast(t("alias_saved"));
  }
}

/** A `dated` entry stands apart from its day, and leads to it. */
export function diaryEntry(memory, onForget, dated) {
  const day = href("diary", { day: dayOf(memory.said_at) });
  const when = dated ? h("a", { href: day }, moment(memory.said_at)) : h("time", clock(memory.said_at));
  const tools = h(
    "span.tools",
    memory.thread && iconLink("chat", t("open_conversation"), hrefOfTurn(memory)),
    iconButton("tag", t("alias_this"), () => nameIt(memory)),
    iconButton("forget", t("forget_this"), () => onForget({ ids: [memory.id] })),
  );
  return h(
    `li.entry.by-${memory.role}`,
    h("header", h("p.meta", h("b", speaker(memory)), when, routes(memory)), tools),
    h("p.words", prose(memory.text)),
    memory.summary && h("p.hint", t("noted", memory.summary)),
  );
}
