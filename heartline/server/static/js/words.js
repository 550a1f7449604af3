import { language } from "./preferences.js";
import en from "./words/en.js";
import zh from "./words/zh.js";

/** The page's wording of `key`. An entry that takes values is a function. */
export function t(key, ...values) {
  const entry = { en, zh }[language()][key];
  if (entry === undefined) throw new Error(`No wording for ${key}`);
  return typeof entry === "function" ? entry(...values) : entry;
}
