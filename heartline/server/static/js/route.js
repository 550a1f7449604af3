// Addresses have the form #/character/view?name=value, so that Back and bookmarks work.

import { session } from "./session.js";

export function currentRoute() {
  const [path, query] = location.hash.slice(2).split("?");
  const [character, view] = path.split("/").map((part) => new URLSearchParams(`is=${part}`).get("is"));
  return { character, view, params: Object.fromEntries(new URLSearchParams(query)) };
}

export function href(view, params = {}, character = session.her) {
  const query = String(new URLSearchParams(params));
  return `#/${encodeURIComponent(character.id)}/${view}${query && `?${query}`}`;
}

/** Where something was said: in its conversation, or for imported words on its day in the diary. */
export const hrefOfTurn = ({ thread, turn_id: turn }, day) =>
  thread ? href("chat", { turn }) : href("diary", { day });

export const redraw = () => dispatchEvent(new Event("hashchange"));

export function go(address) {
  if (location.hash === address) redraw();
  else location.hash = address;
}
