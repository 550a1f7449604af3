import { post } from "../api.js";
import { avatar } from "../avatar.js";
import { button, field, page, section, segments } from "../controls.js";
import { formDialog } from "../dialog.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { language } from "../preferences.js";
import { go, href } from "../route.js";
import { openSession, session } from "../session.js";
import { LANGUAGES } from "../settings/appearance.js";
import { t } from "../words.js";
import { editor } from "./editor.js";
import { dropZone } from "./importer.js";

// A line break would be shown as a space, which Chinese does not have.
const AFTER_CHINESE = /(?<=[\u3000-\uffef])\n/g;

function card(character) {
  const current = character.id === session.her.id;
  const edit = { href: href("characters", { edit: character.id }), "aria-label": t("edit_her", character.name) };
  return h(
    "li.card.character",
    { "aria-current": current && "true" },
    avatar(character, "medium"),
    h("h2", character.name, current && h("span.chip", t("current"))),
    h("p.about", character.about.replace(AFTER_CHINESE, "")),
    h(
      ".actions",
      session.owner && h("a.quiet", edit, t("edit")),
      h("a.plain", { href: href("chat", {}, character) }, t("talk_to", character.name)),
    ),
  );
}

async function create() {
  let created;
  const fields = [
    field(t("field_name"), h("input", { name: "name", required: true, maxlength: 60, autofocus: true })),
    segments(t("her_language"), "language", LANGUAGES, language()),
  ];
  const save = async (body) => (created = await post("/characters", body));
  if (!(await formDialog(t("new_character"), fields, t("create"), save))) return;
  await openSession();
  go(href("characters", { edit: created.id }));
}

export function charactersView({ edit }) {
  const edited = session.owner && session.characters.find((character) => character.id === edit);
  if (edited) return editor(edited);
  return page(
    t("nav_characters"),
    t("characters_lede"),
    h("ul.cast", session.characters.map(card)),
    session.owner && [button([icon("plus"), t("new_character")], create, "quiet"), section(t("import"), dropZone())],
  );
}
