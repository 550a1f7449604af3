// Times come in her zone, and are shown as written there, wherever the browser is.

import { locale } from "./preferences.js";
import { session } from "./session.js";
import { t } from "./words.js";

export const DAY = 86_400_000;
const formats = new Map();

/** A Date whose UTC fields are the wall clock of an ISO date or time. */
export const wall = (iso) => new Date(iso.length > 10 ? `${iso.slice(0, 19)}Z` : iso);

export const dayOf = (time) => (typeof time === "string" ? time : time.toISOString()).slice(0, 10);

export const now = () => new Date(+wall(session.now) + Date.now() - session.openedAt).toISOString();

export const today = () => dayOf(now());

export function format(iso, options) {
  const key = JSON.stringify([locale(), options]);
  if (!formats.has(key)) formats.set(key, new Intl.DateTimeFormat(locale(), { ...options, timeZone: "UTC" }));
  return formats.get(key).format(wall(iso));
}

export const clock = (iso) => format(iso, { hour: "numeric", minute: "2-digit" });

const year = (iso) => (Math.abs(wall(iso) - wall(now())) < 150 * DAY ? undefined : "numeric");

export const shortDate = (iso) => format(iso, { year: year(iso), month: "short", day: "numeric" });

export const longDate = (iso) => format(iso, { year: year(iso), month: "long", day: "numeric", weekday: "long" });

/** "Today" and "Yesterday", and otherwise the date. */
export function dayName(iso, otherwise = longDate) {
  const ago = (wall(today()) - wall(dayOf(iso))) / DAY;
  return ago === 0 ? t("today") : ago === 1 ? t("yesterday") : otherwise(iso);
}

export const moment = (iso) => `${dayName(iso, shortDate)} ${clock(iso)}`;

/** A half-open period, by its first and last days. */
export function period({ start, end }) {
  const last = dayOf(new Date(wall(end) - 1));
  if (last !== dayOf(start)) return `${shortDate(start)} – ${shortDate(last)}`;
  return wall(end) - wall(start) >= DAY ? longDate(start) : `${shortDate(start)} ${clock(start)} – ${clock(end)}`;
}
