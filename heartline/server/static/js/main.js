// Start the page, and show the view that its address names.

import { charactersView } from "./characters/view.js";
import { chatView } from "./chat/view.js";
import { failure } from "./controls.js";
import { closeDialogs } from "./dialog.js";
import { diaryView } from "./diary/view.js";
import { fill, h } from "./dom.js";
import { moodView } from "./mood/view.js";
import { applyPreferences, language } from "./preferences.js";
import { currentRoute } from "./route.js";
import { chooseCharacter, openSession, session } from "./session.js";
import { keyPrompt, welcome } from "./settings/door.js";
import { settingsView } from "./settings/view.js";
import { createShell } from "./shell.js";
import { youView } from "./you/view.js";

const VIEWS = {
  chat: chatView,
  diary: diaryView,
  you: youView,
  mood: moodView,
  characters: charactersView,
  settings: settingsView,
};
const MOOD_EVERY = 60_000;

const app = document.getElementById("app");
let shell = null;

function show() {
  if (!session.characters) return;
  const route = currentRoute();
  const view = Object.hasOwn(VIEWS, route.view) ? route.view : "chat";
  // A control marked data-keep has the focus again after the view is drawn anew.
  const focused = document.activeElement.dataset.keep;
  closeDialogs();
  chooseCharacter(route.character);
  const refocus = () => app.querySelector(`[data-keep="${focused}"]`)?.focus({ preventScroll: true });
  if (session.needs_setup) {
    alone(welcome(start));
    return refocus();
  }
  if (shell?.her !== session.her || shell.language !== language()) {
    shell = { ...createShell(), her: session.her, language: language() };
    fill(app, shell.node);
    shell.showMood();
  }
  const content = VIEWS[view](route.params);
  shell.show(view, content);
  content.shown?.();
  content.querySelector("h1[tabindex]")?.focus({ preventScroll: true });
  refocus();
}

function alone(content) {
  shell = null;
  closeDialogs();
  fill(app, h("main.door", content));
  app.querySelector("[autofocus]")?.focus();
}

async function start() {
  try {
    await openSession();
    show();
  } catch (error) {
    if (error.status !== 401) alone(failure(error, start));
  }
}

addEventListener("hashchange", show);
addEventListener("diarychange", () => shell?.refresh());
addEventListener("locked", () => {
  session.characters = null;
  if (!app.querySelector(".key-prompt")) alone(keyPrompt(start));
});
setInterval(() => document.hidden || shell?.showMood(), MOOD_EVERY);
applyPreferences();
start();
