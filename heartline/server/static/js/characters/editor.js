import { call, get } from "../api.js";
import { field, form, loaded, page, submit, toast } from "../controls.js";
import { h } from "../dom.js";
import { go, href } from "../route.js";
import { openSession, pathOf } from "../session.js";
import { t } from "../words.js";

const LONG = { description: 5, personality: 5, scenario: 2, greeting: 3, mask: 2, custom_prompt: 3 };

async function profileForm(character) {
  const path = pathOf(character, "/profile");
  const profile = await get(path);
  const short = (name) =>
    field(t(`field_${name}`), h("input", { name, value: profile[name], maxlength: 100, required: name === "name" }));
  const long = ([name, rows]) => field(t(`field_${name}`), h("textarea", { name, rows }, profile[name]));
  const save = async (body) => {
    await call("PUT", path, { body });
    await openSession();
    go(href("characters"));
    toast(t("saved"));
  };
  return form(
    save,
    h(".pair", short("name"), short("user")),
    Object.entries(LONG).map(long),
    h(".actions", h("a.quiet", { href: href("characters") }, t("cancel")), submit(t("save"))),
  );
}

export const editor = (character) =>
  page(t("edit_her", character.name), t("editor_lede"), loaded("div", () => profileForm(character)));
