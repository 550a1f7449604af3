// Facts about the user: where each came from, what it replaced, and the means to change it.

import { call, get, post } from "../api.js";
import { choice, empty, form, iconButton, loaded, paged, section, submit } from "../controls.js";
import { askText, formDialog } from "../dialog.js";
import { forget } from "../diary/forget.js";
import { h } from "../dom.js";
import { href } from "../route.js";
import { herPath } from "../session.js";
import { dayOf, shortDate } from "../time.js";
import { t } from "../words.js";

const MAX_FACT = 2000;
const factPath = (fact) => herPath(`/facts/${encodeURIComponent(fact.id)}`);

/** Remove a fact or a plan, and if the user chooses, the message it came from too. */
export async function remove(fact, onChange) {
  let withSource = false;
  const content = [
    h("p.words", fact.text),
    fact.turn_id && [h("p.hint", t("remove_hint")), choice(t("remove_source"), { type: "checkbox", name: "source" })],
  ];
  const confirmed = await formDialog(t("remove_title"), content, t("remove"), async ({ source }) => {
    withSource = Boolean(source);
    if (!withSource) await call("DELETE", factPath(fact));
  }, "danger");
  if (confirmed && (!withSource || (await forget({ ids: [fact.id] })))) await onChange();
}

function origin(fact) {
  const words = t(`source_${fact.source}`, shortDate(fact.since));
  const source = { turn: fact.turn_id, day: dayOf(fact.since) };
  return fact.turn_id ? h("a", { href: href("chat", source) }, words) : h("span", words);
}

function item(fact, onChange) {
  const correct = async () => {
    const save = (text) => post(`${factPath(fact)}/correction`, { text });
    const options = { value: fact.text, hint: t("correct_hint"), maxlength: MAX_FACT };
    if (await askText(t("correct"), t("fact"), options, save)) await onChange();
  };
  const pin = iconButton("pin", t("pin"), async () => {
    const { pinned } = await call("PATCH", factPath(fact), { body: { pinned: pin.ariaPressed !== "true" } });
    pin.ariaPressed = String(pinned);
  }, { "aria-pressed": String(fact.pinned), title: t("pin_hint") });
  const ended = fact.until && h("span", t("until", shortDate(fact.until)));
  return h(
    fact.until ? "li.row.ended" : "li.row",
    h("div", h("p.words", fact.text), h("p.meta", origin(fact), ended)),
    h(
      ".tools",
      !fact.until && [pin, iconButton("edit", t("correct"), correct)],
      iconButton("forget", t("remove"), () => remove(fact, onChange)),
    ),
  );
}

export function factSection() {
  const list = (ended, whenEmpty) =>
    loaded("div", () => {
      const fetchPage = (offset) => get(herPath("/facts"), { ended, offset });
      return paged("ul.rows", fetchPage, (fact) => item(fact, reload), whenEmpty);
    });
  const current = list(false, empty("you", t("no_facts"), t("no_facts_hint")));
  const past = list(true, h("p.hint", t("no_history")));
  const reload = () => Promise.all([current.reload(), past.reload()]);
  const input = h("input", {
    name: "text",
    required: true,
    maxlength: MAX_FACT,
    autocomplete: "off",
    placeholder: t("add_fact"),
    "aria-label": t("add_fact"),
  });
  const add = form(async (body) => {
    await post(herPath("/facts"), body);
    input.value = "";
    await reload();
  }, h(".inline", input, submit(t("add"), "plain")));
  return section(t("facts"), add, current, h("details", h("summary", t("history")), past));
}
