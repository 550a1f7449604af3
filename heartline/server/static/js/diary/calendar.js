import { get } from "../api.js";
import { iconButton, load } from "../controls.js";
import { fill, h, rove } from "../dom.js";
import { language } from "../preferences.js";
import { href } from "../route.js";
import { herPath } from "../session.js";
import { DAY, dayOf, format, longDate, today, wall } from "../time.js";
import { t } from "../words.js";

const A_MONDAY = wall("2024-01-01");
const STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -7, ArrowDown: 7 };

const dayAfter = (date, days) => dayOf(new Date(+date + days * DAY));

function monthAfter(first, months) {
  const date = wall(first);
  date.setUTCMonth(date.getUTCMonth() + months);
  return dayOf(date);
}

function cell(day, count, chosen) {
  const attributes = {
    href: href("diary", { day }),
    "aria-label": `${longDate(day)}, ${t("messages", count)}`,
    "aria-current": day === chosen && "date",
    "data-fullness": count && (count < 8 ? 1 : count < 30 ? 2 : 3),
  };
  return h(day === today() ? "a.today" : "a", attributes, String(Number(day.slice(8))));
}

async function grid(first, chosen) {
  const counts = await get(herPath("/days"), { start: first });
  const start = wall(first);
  const days = Array.from({ length: (wall(monthAfter(first, 1)) - start) / DAY }, (_, n) => dayAfter(start, n));
  const cells = days.map((day) => cell(day, counts[day] ?? 0, chosen));
  const weekday = (n) => format(dayAfter(A_MONDAY, n), { weekday: language() === "zh" ? "narrow" : "short" });
  cells[0].style.gridColumnStart = ((start.getUTCDay() + 6) % 7) + 1;
  rove(cells, cells[days.indexOf(chosen)] ?? cells[0], STEPS);
  return [Array.from({ length: 7 }, (_, n) => h("span", { "aria-hidden": "true" }, weekday(n))), cells];
}

/** A month of days, shaded by how much was said. */
export function calendar(chosen) {
  let first = `${(chosen ?? today()).slice(0, 7)}-01`;
  const title = h("h2", { "aria-live": "polite" });
  const days = h(".days");
  const turn = (months) => {
    first = monthAfter(first, months);
    fill(title, format(first, { year: "numeric", month: "long" }));
    load(days, () => grid(first, chosen));
  };
  turn(0);
  const steps = [iconButton("left", t("earlier_month"), () => turn(-1)), iconButton("right", t("later_month"), () => turn(1))];
  return h("section.calendar", h("header", title, steps), days);
}
