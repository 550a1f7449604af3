import { get } from "../api.js";
import { button, empty, loaded, page, paged } from "../controls.js";
import { fill, h } from "../dom.js";
import { icon } from "../icons.js";
import { go, href } from "../route.js";
import { herPath, wakeMemory } from "../session.js";
import { dayName, today } from "../time.js";
import { t } from "../words.js";
import { calendar } from "./calendar.js";
import { forget } from "./forget.js";
import { diaryEntry, spanChips } from "./memory.js";
import { topicList } from "./topics.js";

function searchBox(words) {
  const input = h("input", {
    type: "search",
    value: words,
    placeholder: t("search_example"),
    "aria-label": t("search"),
    "data-keep": "search",
    maxlength: 500,
    onfocus: wakeMemory,
  });
  const onsubmit = (event) => {
    event.preventDefault();
    go(href("diary", input.value.trim() ? { q: input.value.trim() } : {}));
  };
  return h("form.search", { role: "search", onsubmit }, icon("search"), input);
}

async function results(words, forgetHere) {
  const { spans, memories } = await get(herPath("/search"), { q: words });
  const entries = memories.map((memory) => diaryEntry(memory, forgetHere, true));
  return [
    h("header.reading-head", h("h2", t("found", memories.length))),
    spans.length > 0 && spanChips(spans),
    entries.length ? h("ul.entries", entries) : empty("search", t("not_found"), t("not_found_hint")),
  ];
}

async function oneDay(day, forgetHere) {
  const fetchPage = (offset) => get(herPath("/diary"), { day, offset });
  const entries = await paged("ul.entries", fetchPage, (memory) => diaryEntry(memory, forgetHere), null);
  const forgetDay = entries && button(t("forget_day"), () => forgetHere({ day }), "quiet");
  return [
    h("header.reading-head", h("h2", dayName(day)), forgetDay),
    entries ?? empty("diary", t("blank_day"), t("blank_day_hint")),
  ];
}

export function diaryView({ day, q, topics }) {
  const month = h("div");
  const forgetHere = async (target) => (await forget(target)) && reading.reload();
  const reading = loaded("section.reading", async () => {
    const named = /^\d{4}-\d\d-\d\d$/.test(day) && !Number.isNaN(Date.parse(day));
    const chosen = q || topics ? null : named ? day : ((await get(herPath("/last-day"))).day ?? today());
    fill(month, calendar(chosen));
    return q ? results(q, forgetHere) : topics ? topicList() : oneDay(chosen, forgetHere);
  });
  const toTopics = h(
    "a.plain",
    { href: href("diary", { topics: 1 }), "aria-current": topics && "true" },
    icon("tag"),
    t("topics"),
  );
  const view = page(t("nav_diary"), t("diary_lede"), h(".find", searchBox(q), toTopics), h(".diary", month, reading));
  view.classList.add("wide");
  view.classList.toggle("by-day", !q && !topics);
  return view;
}
