// The scrolling window onto one thread. It holds a page of turns, and more on request.

import { get } from "../api.js";
import { button } from "../controls.js";
import { fill, h, prose } from "../dom.js";
import { pathOf } from "../session.js";
import { dayName, dayOf } from "../time.js";
import { t } from "../words.js";
import { answeredGreeting, greetingNode, pendingTurn, turnNode } from "./turn.js";

const NEAR_END = 80;

export function createTranscript(her, first, actions) {
  let { turns, earlier, later } = first;
  const list = h(".turns");
  const node = h(".transcript", { role: "region", "aria-label": t("conversation"), tabindex: 0 }, list);
  // A chat app's thread opened with the app's own greeting.
  const greeted = !first.thread.startsWith("app-") && answeredGreeting(first.greeting);
  const fetchTurns = (query) => get(pathOf(her, "/turns"), { thread: first.thread, ...query });
  const find = (id) => list.querySelector(`[data-turn="${CSS.escape(id)}"]`);
  const toEnd = () => (node.scrollTop = node.scrollHeight);

  function following(change) {
    const atEnd = node.scrollHeight - node.scrollTop - node.clientHeight < NEAR_END;
    change();
    if (atEnd) toEnd();
  }

  function draw(shown = turns, pending = null) {
    const drawn = shown.map((turn, index) => [
      dayOf(turn.at) !== dayOf(shown[index - 1]?.at ?? "") && h("h2.day-rule", dayName(turn.at)),
      turnNode(turn, !later && !pending && turn === shown.at(-1), actions),
    ]);
    fill(
      list,
      earlier && button(t("earlier"), showEarlier, "quiet.more"),
      !earlier && (shown.length || pending ? greeted : greetingNode(first.greeting, actions)),
      drawn,
      pending,
      later && !pending && button(t("later"), showLater, "quiet.more"),
    );
  }

  async function showEarlier() {
    const found = await fetchTurns({ before: turns[0].id });
    const fromEnd = node.scrollHeight - node.scrollTop;
    [turns, earlier] = [[...found.turns, ...turns], found.earlier];
    draw();
    node.scrollTop = node.scrollHeight - fromEnd;
    node.focus({ preventScroll: true });
  }

  async function showLater() {
    const found = await fetchTurns({ after: turns.at(-1).id });
    [turns, later] = [[...turns, ...found.turns], found.later];
    draw();
    node.focus({ preventScroll: true });
  }

  /** Read the end again. Earlier turns stay, so that someone who is reading them keeps their place. */
  async function refresh() {
    const found = await fetchTurns();
    const kept = Math.max(0, turns.findIndex((turn) => turn.id === found.turns[0]?.id));
    [turns, earlier, later] = [[...turns.slice(0, kept), ...found.turns], kept ? earlier : found.earlier, false];
    following(draw);
  }

  /** Read it all again, around a turn if that is still there. */
  async function reopen(around) {
    const orTheEnd = (error) => (error.status === 404 ? fetchTurns() : Promise.reject(error));
    ({ turns, earlier, later } = await fetchTurns({ around }).catch(orTheEnd));
    draw();
    (find(around ?? "") ?? list.lastChild).scrollIntoView({ block: "nearest" });
  }

  /** Show a message that is on its way. Returns what adds to her reply. */
  function begin(text, replacing) {
    const pending = pendingTurn(text);
    const voice = pending.querySelector(".voice");
    let written = "";
    draw(replacing ? turns.slice(0, turns.indexOf(replacing)) : turns, pending);
    toEnd();
    return (piece) => following(() => fill(voice, prose((written += piece))));
  }

  draw();
  const before = (turn) => turns[turns.indexOf(turn) - 1];
  return { node, following, draw, refresh, reopen, before, begin, find, toEnd, last: () => turns.at(-1), atEnd: () => !later };
}
