import { segments } from "../controls.js";
import { language, prefer, preference } from "../preferences.js";
import { t } from "../words.js";

export const LANGUAGES = { zh: "中文", en: "English" };

export function languageChoice(onChange) {
  const choices = segments(t("language"), "page-language", LANGUAGES, language(), (value) => {
    prefer("language", value);
    onChange();
  });
  for (const input of choices.querySelectorAll("input")) input.dataset.keep = input.value;
  return choices;
}

export function themeChoice() {
  const themes = { "": t("theme_system"), light: t("theme_light"), dark: t("theme_dark") };
  return segments(t("theme"), "theme", themes, preference("theme"), (value) => prefer("theme", value));
}
