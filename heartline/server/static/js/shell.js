// What surrounds every view: her face and mood, the navigation, and the conversations.

import { get } from "./api.js";
import { avatar } from "./avatar.js";
import { newThreadButton, threadList } from "./chat/threads.js";
import { button, iconButton } from "./controls.js";
import { dialog } from "./dialog.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { moodLabel, toneOf } from "./mood/tone.js";
import { href } from "./route.js";
import { herPath, session } from "./session.js";
import { t } from "./words.js";

const VIEWS = ["chat", "diary", "you", "mood", "characters", "settings"];

export function createShell() {
  const her = session.her;
  const main = h("main", { tabindex: -1 });
  const mood = h("span.presence-mood");
  const presence = h("a.presence", { href: href("mood") }, avatar(her), h("span.presence-name", her.name), mood);
  const links = VIEWS.map((view) => h("a", { href: href(view) }, icon(view), h("span", t(`nav_${view}`))));
  const threads = threadList();
  const showThreads = () => dialog(t("threads"), threadList, "sheet");
  const node = h(
    ".shell",
    button(t("skip"), () => (main.querySelector("textarea, h1") ?? main).focus(), "plain.skip"),
    h("header.top", presence, iconButton("threads", t("threads"), showThreads), newThreadButton()),
    h("nav.views", { "aria-label": t("views") }, links),
    h("nav.recent", { "aria-label": t("threads") }, h("header", h("h2", t("threads")), newThreadButton()), threads),
    main,
  );

  async function showMood() {
    // A view that cannot reach the server says so itself.
    const now = await get(herPath("/mood")).catch(() => null);
    if (!now || session.her.id !== her.id) return;
    presence.dataset.tone = toneOf(now);
    fill(mood, moodLabel(now));
  }

  function show(view, content) {
    links.forEach((link, index) => (link.ariaCurrent = VIEWS[index] === view ? "page" : null));
    node.dataset.view = view;
    document.title = view === "chat" ? her.name : `${t(`nav_${view}`)} · ${her.name}`;
    fill(main, content).scrollTop = 0;
  }

  return { node, show, refresh: () => Promise.all([showMood(), threads.reload()]), showMood };
}
