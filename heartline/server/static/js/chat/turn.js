// One exchange: the user's message, her reply, and what can be done with each.

import { avatar } from "../avatar.js";
import { button, dots, iconButton } from "../controls.js";
import { h, prose } from "../dom.js";
import { icon } from "../icons.js";
import { session } from "../session.js";
import { clock } from "../time.js";
import { t } from "../words.js";
import { messageBox } from "./composer.js";

// A tap gives a message the focus, which shows its tools.
const TAPPABLE = { tabindex: -1 };
// Past this many characters it is a scene to be read, and is not centred.
const LONG_GREETING = 200;

const mine = (text, ...tools) =>
  h(".mine", TAPPABLE, h("span.unseen", t("you_said")), h("p.bubble", prose(text)), h(".tools", tools));

function hers(content, ...tools) {
  const name = h("span.unseen", t("she_said", session.her.name));
  return h(".hers", TAPPABLE, avatar(session.her, "tiny"), name, h("p.voice", content), h(".tools", tools));
}

export const pendingTurn = (text) => h("article.turn.pending", mine(text), hers([dots(), h("span.hint.slow", t("slow"))]));

/** `‹ 2 / 3 ›`, among the ids of versions or of greetings. */
function stepper(what, ids, index, onStep) {
  const step = (name, label, id) =>
    iconButton(name, label, () => id && onStep(id, name), { "aria-disabled": String(!id), "data-step": name });
  return (
    ids.length > 1 &&
    h(
      "span.versions",
      step("left", t(`earlier_${what}`), ids[index - 1]),
      `${index + 1} / ${ids.length}`,
      step("right", t(`later_${what}`), ids[index + 1]),
    )
  );
}

const versions = (turn, actions) => stepper("version", turn.versions, turn.versions.indexOf(turn.id), actions.switchTo);

/** How an empty chat opens. Each of her greetings has a thread of its own. */
export const greetingNode = ({ text, number, threads }, actions) =>
  h(
    text.length > LONG_GREETING ? ".greeting.long" : ".greeting",
    avatar(session.her, "large"),
    h("p.greeting-name", session.her.name),
    stepper("greeting", threads, number - 1, actions.greetIn),
    h("p.voice", text ? prose(text) : t("say_hello")),
  );

/** Once it has been answered, it stays as her first words. */
export const answeredGreeting = ({ text }) => text && h("article.greeted", hers(prose(text)));

function edit(turn, said, actions) {
  const opener = document.activeElement;
  const cancel = () => {
    editor.replaceWith(said);
    opener.focus();
  };
  const save = () => box.value.trim() && actions.replace(turn, box.value.trim());
  const box = messageBox({ "aria-label": t("edit_message") }, save);
  const buttons = h(".actions", button(t("cancel"), cancel, "quiet"), button(t("send_again"), save, "primary"));
  const onkeydown = (event) => event.key === "Escape" && cancel();
  const editor = h(".editor", { onkeydown }, box, h("p.hint", t("edit_hint")), buttons);
  said.replaceWith(editor);
  box.value = turn.message;
  box.fit();
  box.focus();
}

function message(turn, last, actions) {
  const said = mine(
    turn.message,
    h("time", { datetime: turn.at }, clock(turn.at)),
    iconButton("edit", t("edit_message"), () => edit(turn, said, actions)),
    last && iconButton("undo", t("take_back"), () => actions.undo()),
    iconButton("forget", t("forget_this"), () => actions.forget(turn)),
  );
  return said;
}

function reply(turn, last, actions) {
  return hers(
    prose(turn.reply),
    button([icon("why"), t("why")], () => actions.why(turn), "tool.worded", { "aria-label": t("why_title") }),
    last && turn.message && iconButton("again", t("regenerate"), () => actions.replace(turn, turn.message)),
    !turn.message && iconButton("forget", t("forget_this"), () => actions.forget(turn)),
    versions(turn, actions),
  );
}

function unanswered(turn, last, actions) {
  const retry = last && button(t("ask_again"), () => actions.replace(turn, turn.message), "link");
  return (last || turn.versions.length > 1) && h("p.unanswered", t("no_reply"), retry, versions(turn, actions));
}

export const turnNode = (turn, last, actions) =>
  h(
    last ? "article.turn.last" : "article.turn",
    { "data-turn": turn.id },
    turn.message && message(turn, last, actions),
    (turn.reply ? reply : unanswered)(turn, last, actions),
  );
