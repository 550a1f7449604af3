// The chat: sending, stopping, and moving among the versions of a turn.

import { get, post, streamReply } from "../api.js";
import { button, load, toast } from "../controls.js";
import { forget } from "../diary/forget.js";
import { fill, h } from "../dom.js";
import { currentRoute, href } from "../route.js";
import { diaryChanged, pathOf, session } from "../session.js";
import { t } from "../words.js";
import { createComposer } from "./composer.js";
import { markThread } from "./threads.js";
import { createTranscript } from "./transcript.js";
import { showWhy } from "./why.js";

// She goes on writing while another view is open, and her chat is then shown again as it stands.
let writing = null;

/** `day` is where the diary has the turn, should it have been imported and belong to no thread. */
export function chatView({ thread, turn, day, step }) {
  const her = session.her;
  if (writing?.her.id === her.id && !turn && (thread ?? writing.thread) === writing.thread) return writing.view;
  const view = h(".chat");
  let chat = null;
  view.shown = () => chat?.shown();
  load(view, async () => {
    try {
      chat = createChat(her, view, await get(pathOf(her, "/turns"), { thread, around: turn }));
    } catch (error) {
      if (error.status !== 404 || !day) throw error;
      location.replace(href("diary", { day }));
    }
    return chat?.node;
  }).then(() => view.isConnected && chat?.shown(turn, step));
  return view;
}

function createChat(her, view, first) {
  const { thread } = first;
  const path = (rest) => pathOf(her, rest);
  const problem = h("p.problem", { role: "alert" });
  const notice = h("p.notice");
  const announcement = h("p.unseen", { role: "status" });
  let stopper = null;

  const changed = () => transcript.refresh().then(diaryChanged);

  const actions = {
    why: (turn) => showWhy(view, turn, transcript.find(turn.id)),
    replace: (turn, text) => say(text, turn),
    async switchTo(id, step) {
      await post(path(`/turns/${id}/switch`));
      await transcript.reopen(id);
      diaryChanged();
      transcript.find(id)?.querySelector(`[data-step="${step}"]`)?.focus();
    },
    greetIn: (other, step) => location.replace(href("chat", { thread: other, step })),
    async undo() {
      const undone = await post(path("/undo"), { thread });
      await changed();
      composer.focus();
      toast(t("taken_back"), button(t("put_back"), () => actions.switchTo(undone.id), "link"));
    },
    async forget(turn) {
      if (!(await forget({ ids: [turn.id] }))) return;
      view.querySelector(".why")?.close();
      await transcript.reopen(transcript.before(turn)?.id);
      composer.focus();
    },
  };
  const transcript = createTranscript(her, first, actions);
  const composer = createComposer(`${her.id}/${first.greeting.threads[0] ?? thread}`, say, () => stopper?.abort());

  function setWriting(controller) {
    stopper = controller;
    if (controller) writing = { her, thread, view };
    else if (writing?.view === view) writing = null;
    view.classList.toggle("writing", Boolean(controller));
    composer.setBusy(Boolean(controller));
  }

  async function say(text, replacing) {
    if (stopper) return;
    const before = transcript.last()?.id;
    view.querySelector(".why")?.close();
    fill(problem);
    setWriting(new AbortController());
    composer.focus();
    try {
      if (!replacing && !transcript.atEnd()) await transcript.refresh();
      const body = { text, thread, replacing: replacing?.id };
      const reply = await streamReply(path("/chat"), body, transcript.begin(text, replacing), stopper.signal);
      fill(announcement, reply.text);
      transcript.following(() => fill(notice, !reply.can_reflect && t("too_small")));
      await changed().catch((error) => fill(problem, error.message));
    } catch (error) {
      if (error.name !== "AbortError") transcript.following(() => fill(problem, error.message));
      // A reply that was to be replaced stays, so there is nothing new to read.
      if (replacing?.message === text) transcript.draw();
      else await recover(text, before);
    } finally {
      setWriting(null);
    }
  }

  /** Words that never reached the diary go back into the box. */
  async function recover(text, before) {
    await changed().catch(() => transcript.draw());
    const last = transcript.last();
    if (last?.id === before || last?.message !== text) composer.giveBack(text);
  }

  async function letHerOpen() {
    if (stopper || !transcript.atEnd()) return;
    try {
      const { text } = await post(path("/nudge"), { thread });
      if (!text || stopper) return;
      fill(announcement, text);
      await changed();
    } catch (error) {
      fill(problem, error.message);
    }
  }

  function shown(turn, step) {
    if (!currentRoute().params.turn) history.replaceState(null, "", href("chat", { thread }, her));
    markThread(thread);
    composer.focus();
    const sought = turn && transcript.find(turn);
    sought?.classList.add("sought");
    if (sought) sought.scrollIntoView({ block: "center" });
    else if (transcript.last()) transcript.toEnd();
    if (step) view.querySelector(`[data-step="${CSS.escape(step)}"]`)?.focus();
    if (!turn) letHerOpen();
    document.onvisibilitychange = () => !document.hidden && view.isConnected && letHerOpen();
  }

  const onkeydown = (event) => event.key === "Escape" && stopper?.abort();
  const foot = h(".chat-foot", notice, problem, composer.node, announcement);
  return { node: h(".talk", { onkeydown }, h("h1.unseen", her.name), transcript.node, foot), shown };
}
