// The two pictures of her mood. Each is drawn in pixels at its real width, so its text stays crisp.

import { fill, h, rove, svg } from "../dom.js";
import { hrefOfTurn } from "../route.js";
import { moodName } from "../session.js";
import { clock, dayOf, moment, shortDate } from "../time.js";
import { t } from "../words.js";
import { signed, toneOf } from "./tone.js";

const scale = (low, high, from, to) => (value) => from + ((value - low) / (high - low)) * (to - from);
const line = (kind, x1, y1, x2, y2) => svg(`line.${kind}`, { x1, y1, x2, y2 });
const text = (words, x, y, anchor = "start") => svg("text", { x, y, "text-anchor": anchor }, words);
const through = (places) => `M${places.map((place) => place.map((n) => n.toFixed(1))).join("L")}`;

function chart(label, draw) {
  const node = h(".chart");
  let drawnAt = 0;
  new ResizeObserver(() => {
    const width = node.clientWidth;
    if (!width || width === drawnAt) return;
    drawnAt = width;
    const height = node.clientHeight;
    fill(node, svg("svg", { width, height, role: "group", "aria-label": label }, draw(width, height)));
  }).observe(node);
  return node;
}

/** A link for each point at which something new had been said. */
function talkDots(points, placeOf, onPoint) {
  const links = points.flatMap((point, index) => {
    if (!index || !point.turn_id || point.turn_id === points[index - 1].turn_id) return [];
    const [cx, cy] = placeOf(point, index);
    const attributes = {
      href: hrefOfTurn(point, dayOf(point.at)),
      "aria-label": `${moment(point.at)}, ${moodName(point)}, ${t("valence")} ${signed(point.valence)}`,
      "data-tone": toneOf(point),
      onpointerenter: () => onPoint(point),
    };
    const link = svg("a.talk-dot", attributes, svg("circle.reach", { cx, cy, r: 12 }), svg("circle", { cx, cy, r: 4 }));
    link.addEventListener("focus", () => onPoint(point));
    return [link];
  });
  rove(links, links.at(-1));
  return links;
}

export function moodPlane(points, onPoint) {
  return chart(t("plane"), (width, height) => {
    const [x, y] = [scale(-1, 1, 16, width - 16), scale(0, 1, height - 34, 34)];
    const placeOf = (point) => [x(point.valence), y(point.arousal)];
    const [cx, cy] = placeOf(points.at(-1));
    return [
      line("axis", x(0), y(0), x(0), y(1)),
      line("axis", x(-1), y(0.5), x(1), y(0.5)),
      text(t("corner_tense"), x(-1), 18),
      text(t("corner_elated"), x(1), 18, "end"),
      text(t("corner_low"), x(-1), height - 6),
      text(t("corner_serene"), x(1), height - 6, "end"),
      text(`${t("valence")} →`, x(1), y(0.5) + 16, "end"),
      text(`↑ ${t("arousal")}`, x(0), 18, "middle"),
      svg("path.trail", { d: through(points.map(placeOf)) }),
      svg("g.now", { "data-tone": toneOf(points.at(-1)) }, svg("circle", { cx, cy, r: 13 })),
      talkDots(points, placeOf, onPoint),
    ];
  });
}

function ticks(points, days, room) {
  const unit = (point) => point.at.slice(0, days > 1 ? 10 : 13);
  const starts = points.flatMap((point, index) => (index && unit(point) !== unit(points[index - 1]) ? [index] : []));
  const every = Math.ceil(starts.length / room);
  const label = ({ at }) => (days > 1 ? shortDate(at) : clock(`${at.slice(0, 13)}:00:00`));
  return starts.filter((_, n) => n % every === 0).map((index) => [index, label(points[index])]);
}

export function moodLine(points, days, onPoint) {
  return chart(t("line"), (width, height) => {
    const [x, y] = [scale(0, points.length - 1, 28, width - 14), scale(-1, 1, height - 28, 12)];
    const series = (name) => through(points.map((point, index) => [x(index), y(point[name])]));
    const level = (value, label) => [
      line(value ? "grid" : "axis", x(0), y(value), width - 14, y(value)),
      text(label, 18, y(value) + 4, "end"),
    ];
    const tick = ([index, label]) => x(index) < width - 24 && text(label, x(index), height - 6, "middle");
    return [
      level(1, "+1"),
      level(0, "0"),
      level(-1, "−1"),
      ticks(points, days, Math.floor(width / 76)).map(tick),
      svg("path.wash", { d: `${series("valence")}V${y(0)}H${x(0)}Z` }),
      svg("path.arousal", { d: series("arousal") }),
      svg("path.valence", { d: series("valence") }),
      talkDots(points, (point, index) => [x(index), y(point.valence)], onPoint),
    ];
  });
}
