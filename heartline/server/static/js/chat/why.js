// What went into one reply. It stands beside the chat where there is room, and over it where not.

import { get } from "../api.js";
import { iconButton, loaded } from "../controls.js";
import { quotedMemory, spanChips } from "../diary/memory.js";
import { h } from "../dom.js";
import { moodLabel, signed } from "../mood/tone.js";
import { herPath } from "../session.js";
import { period } from "../time.js";
import { t } from "../words.js";

const part = (title, ...content) => h("section", h("h3", title), content);
const listed = (title, texts) => texts.length > 0 && part(title, h("ul.notes", texts.map((text) => h("li", text))));

function readAs(reading) {
  if (reading.distress) return t("read_distress");
  return t(reading.sentiment === "neutral" ? "read_neutral" : `read_${reading.sentiment}_${reading.target}`);
}

function moodShift({ reading, mood_before: before, mood }) {
  const row = (name) => [
    h("dt", t(name)),
    h("dd", `${before[name].toFixed(2)} → ${mood[name].toFixed(2)}`),
    h("dd", signed(mood[name].toFixed(2) - before[name].toFixed(2))),
  ];
  return part(
    t("why_mood"),
    before.behaviour === mood.behaviour
      ? h("p.shift", moodLabel(mood), h("span.hint", t("unmoved")))
      : h("p.shift", moodLabel(before), h("span.hint", "→"), moodLabel(mood)),
    reading && h("p.hint", readAs(reading)),
    h("dl.figures", ["valence", "arousal", "frustration"].map(row)),
  );
}

function explain(why) {
  const recalled = why.recalled.length ? h("ul.quotes", why.recalled.map(quotedMemory)) : h("p.hint", t("why_nothing"));
  return [
    why.follow_up && listed(t("why_follow_up"), [`${why.follow_up.text} (${period(why.follow_up)})`]),
    why.spans.length > 0 && part(t("why_time"), spanChips(why.spans)),
    moodShift(why),
    part(t("why_recalled"), recalled),
    listed(t("why_facts"), why.facts.map((fact) => fact.text)),
    listed(t("why_lore"), why.lore),
    listed(t("why_past"), why.past),
  ];
}

export function showWhy(view, turn, turnNode) {
  view.querySelector(".why")?.remove();
  view.querySelector(".explained")?.classList.remove("explained");
  const body = loaded(".why-body", () =>
    get(herPath(`/turns/${turn.id}/why`)).then(explain, (error) =>
      error.status === 404 ? h("p.hint", t("why_unknown")) : Promise.reject(error),
    ),
  );
  const onclose = () => {
    panel.remove();
    turnNode.classList.remove("explained");
  };
  const panel = h(
    "dialog.why.sheet",
    { "aria-label": t("why_title"), onclose, onkeydown: (event) => event.key === "Escape" && panel.close() },
    h("header.dialog-head", h("h2", t("why_title")), iconButton("close", t("close"), () => panel.close())),
    body,
  );
  view.append(panel);
  const beside = matchMedia("(width >= 70rem)").matches;
  panel.closedBy = beside ? "none" : "any";
  panel[beside ? "show" : "showModal"]();
  turnNode.classList.add("explained");
  turnNode.scrollIntoView({ block: "nearest" });
}
