import { get } from "../api.js";
import { empty } from "../controls.js";
import { h } from "../dom.js";
import { href } from "../route.js";
import { herPath } from "../session.js";
import { shortDate } from "../time.js";
import { t } from "../words.js";
import { quotedMemory } from "./memory.js";

function topic({ words, count, days, first, last, emotions, examples }) {
  const dates = [...new Set([first, last].map(shortDate))].join(" – ");
  const felt = Object.keys(emotions).map((name) => h("span.chip", t(`emotion_${name}`)));
  return h(
    "li.card.topic",
    h("h3", h("a", { href: href("diary", { q: words.join(" ") }) }, words.join(" · "))),
    h("p.meta", h("span", t("thickness", count, days)), h("span", dates), felt),
    h("ul.quotes", examples.map(quotedMemory)),
  );
}

export async function topicList() {
  const topics = await get(herPath("/topics"));
  return [
    h("header.reading-head", h("h2", t("topics"))),
    topics.length ? h("ul.topics", topics.map(topic)) : empty("tag", t("no_topics"), t("no_topics_hint")),
  ];
}
