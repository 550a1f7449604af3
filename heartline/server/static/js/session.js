// Who is here: the user, the characters, and the one being talked to.

import { get } from "./api.js";
import { language, prefer, preference } from "./preferences.js";

export const session = { her: null };

export async function openSession() {
  Object.assign(session, await get("/session"));
  session.openedAt = Date.now();
}

/** The one named, else the last one chosen, else the server's. */
export function chooseCharacter(id) {
  const known = (wanted) => session.characters.find((character) => character.id === wanted);
  session.her = known(id) ?? known(preference("character")) ?? known(session.character);
  prefer("character", session.her.id);
}

export const pathOf = (character, rest = "") => `/characters/${encodeURIComponent(character.id)}${rest}`;

export const herPath = (rest) => pathOf(session.her, rest);

/** The first search loads her index, so one is made while the user is still typing. It changes nothing. */
export function wakeMemory() {
  session.her.woken ??= get(herPath("/search"), { q: session.her.name }).catch(() => null);
}

export const moodName = (mood) => session.mood_names[language()][mood.behaviour];

/** Tell the shell that her mood or the conversations may have changed. */
export const diaryChanged = () => dispatchEvent(new Event("diarychange"));
