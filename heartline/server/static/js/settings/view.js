import { accessKey, useAccessKey } from "../api.js";
import { button, loaded, page, section, toast } from "../controls.js";
import { h } from "../dom.js";
import { redraw } from "../route.js";
import { session } from "../session.js";
import { t } from "../words.js";
import { languageChoice, themeChoice } from "./appearance.js";
import { modelForm } from "./model.js";

const row = (label, control) => h(".setting", h("span", label), control);

function signOut() {
  useAccessKey(null);
  location.reload();
}

function modelSection() {
  const model = loaded("div", () => modelForm(t("save"), () => model.reload().then(() => toast(t("saved")))));
  return model;
}

export const settingsView = () =>
  page(
    t("nav_settings"),
    null,
    section(
      t("this_page"),
      row(t("language"), languageChoice(redraw)),
      row(t("theme"), themeChoice()),
      row(t("time_zone"), h("span.hint", session.timezone)),
      accessKey() && row(t("signed_in", session.user), button(t("sign_out"), signOut)),
    ),
    section(t("model"), session.owner ? modelSection() : h("p.hint", t("owner_only"))),
  );
