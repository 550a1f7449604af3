// What can stand before the page itself: the first run's set-up, and the request for a key.

import { get, useAccessKey } from "../api.js";
import { choice, field, form, loaded, submit } from "../controls.js";
import { h } from "../dom.js";
import { redraw } from "../route.js";
import { t } from "../words.js";
import { languageChoice } from "./appearance.js";
import { modelForm } from "./model.js";

const head = (title, text) => [
  h("img.mark", { src: "/static/icon.svg", alt: "" }),
  h("header.page-head", h("h1", title), h("p", text)),
];

export const welcome = (onDone) =>
  h(
    ".welcome",
    languageChoice(redraw),
    head(t("welcome"), t("welcome_lede")),
    loaded("div", () => modelForm(t("begin"), onDone)),
  );

export function keyPrompt(onDone) {
  const input = h("input", { name: "key", type: "password", required: true, autofocus: true, pattern: " *[!-~]+ *" });
  const enter = async ({ key, keep }) => {
    useAccessKey(key.trim(), keep);
    try {
      await get("/session");
    } catch (error) {
      useAccessKey(null);
      throw error.status === 401 ? new Error(t("wrong_key")) : error;
    }
    await onDone();
  };
  return h(
    ".key-prompt",
    head(t("key_title"), t("key_lede")),
    form(
      enter,
      field(t("access_key"), input),
      choice(t("keep_key"), { type: "checkbox", name: "keep" }),
      h(".actions", submit(t("enter"))),
    ),
  );
}
