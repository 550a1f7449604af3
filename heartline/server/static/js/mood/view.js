import { get } from "../api.js";
import { avatar } from "../avatar.js";
import { loaded, page, segments } from "../controls.js";
import { fill, h } from "../dom.js";
import { herPath, moodName, session } from "../session.js";
import { moment } from "../time.js";
import { t } from "../words.js";
import { moodLine, moodPlane } from "./charts.js";
import { moodLabel, signed, toneOf } from "./tone.js";

const RANGES = [1, 7, 30, 90];
let days = 7;

function present(mood) {
  const figure = (name, value) => h("div", h("dt", t(name)), h("dd", value));
  return h(
    "section.card.present",
    { "data-tone": toneOf(mood) },
    avatar(session.her, "large"),
    h("h2.hint", t("right_now")),
    h("p.present-name", moodName(mood)),
    h("p.hint", t(`cause_${(mood.afterglow > 0.05 && mood.cause) || "none"}`)),
    h(
      "dl",
      figure("valence", signed(mood.valence)),
      figure("arousal", mood.arousal.toFixed(2)),
      figure("frustration", mood.frustration.toFixed(2)),
    ),
  );
}

export function moodView() {
  const caption = h("p.caption");
  const onPoint = (point) =>
    fill(caption, h("span", moment(point.at)), moodLabel(point), h("span", `${t("valence")} ${signed(point.valence)}`));
  const charts = loaded(".moods", async () => {
    const [mood, points] = await Promise.all([get(herPath("/mood")), get(herPath("/moods"), { days })]);
    fill(caption, t(points.at(-1).turn_id === points[0].turn_id ? "no_moods" : "point_hint"));
    const legend = h("p.legend", h("span.valence", t("valence")), h("span.arousal", t("arousal")));
    return [
      present(mood),
      h("section.card.plane", h("header", h("h2", t("plane"))), moodPlane(points, onPoint)),
      h("section.card.course", h("header", h("h2", t("line")), legend), moodLine(points, days, onPoint), caption),
    ];
  });
  const options = Object.fromEntries(RANGES.map((count) => [count, t("days", count)]));
  const range = segments(t("range"), "days", options, String(days), (value) => {
    days = Number(value);
    charts.reload();
  });
  const view = page(t("nav_mood"), t("mood_lede"), range, charts);
  view.classList.add("wide", "mood");
  return view;
}
