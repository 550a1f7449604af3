// Forgetting cannot be undone, so it first shows all that would go, and where the words recur.

import { post } from "../api.js";
import { choice, toast } from "../controls.js";
import { formDialog } from "../dialog.js";
import { fill, h } from "../dom.js";
import { diaryChanged, herPath } from "../session.js";
import { moment } from "../time.js";
import { t } from "../words.js";
import { speaker } from "./memory.js";

const quote = (memory) => [h("span.words", memory.text), h("span.meta", `${speaker(memory)} · ${moment(memory.said_at)}`)];

function going({ memories, total, facts, plans }) {
  const derived = [...facts, ...plans];
  return [
    total > 0 && [h("h3", t("forget_messages", total)), h("ul.quotes", memories.map((memory) => h("li", quote(memory))))],
    total > memories.length && h("p.hint", t("and_more", total - memories.length)),
    derived.length > 0 && [h("h3", t("forget_facts")), h("ul.notes", derived.map(({ text }) => h("li", text)))],
  ];
}

/** `target` has `ids` or a `day`. Resolves to whether it was forgotten. */
export async function forget(target) {
  const also = new Set();
  const whole = () => ({ ...target, ids: [...(target.ids ?? []), ...also] });
  const preview = () => post(herPath("/forget/preview"), whole());
  const first = await preview();
  const summary = h("div", going(first));

  // A repeat takes its own turn and facts with it, so the preview is read again.
  async function toggle(memory, { checked }) {
    also[checked ? "add" : "delete"](memory.id);
    const asked = [...also].join();
    const fresh = await preview();
    if (asked === [...also].join()) fill(summary, going(fresh));
  }

  const repeat = (memory) => {
    const onchange = ({ target: box }) => toggle(memory, box).catch((error) => fill(summary, error.message));
    return choice(quote(memory), { type: "checkbox", onchange });
  };
  const repeats = first.repeats.length > 0 && [
    h("h3", t("forget_repeats")),
    h("p.hint", t("forget_repeats_hint")),
    first.repeats.map(repeat),
  ];
  const content = [h("p", t("forget_warning")), h(".forgetting", summary, repeats)];
  const remove = () => post(herPath("/forget"), whole());
  const done = await formDialog(t("forget_title"), content, t("forget_confirm"), remove, "danger");
  if (done) {
    toast(t("forgotten"));
    diaryChanged();
  }
  return done;
}
