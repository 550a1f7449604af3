// What this browser keeps: language, theme and the last character. Nothing that was said.

export const preference = (name) => localStorage.getItem(`heartline.${name}`) ?? "";

export function prefer(name, value) {
  localStorage.setItem(`heartline.${name}`, value);
  applyPreferences();
}

export const language = () => preference("language") || (navigator.language.startsWith("zh") ? "zh" : "en");

/** The browser's own region, where it is of the page's language, decides how dates are spelt. */
export const locale = () => (navigator.language.startsWith(language()) ? navigator.language : language());

export function applyPreferences() {
  document.documentElement.lang = language() === "zh" ? "zh-Hans" : "en";
  document.documentElement.dataset.theme = preference("theme");
}
