import { h } from "../dom.js";
import { moodName } from "../session.js";

/** Which of the four mood colours a mood has. */
export function toneOf({ behaviour, valence, arousal }) {
  if (behaviour === "neutral") return "even";
  return valence > 0 && behaviour !== "recovering" ? "warm" : arousal > 0.4 ? "hot" : "cold";
}

export const moodLabel = (mood) => h("span.mood-label", { "data-tone": toneOf(mood) }, moodName(mood));

export function signed(number) {
  const size = Math.abs(number).toFixed(2);
  return Number(size) === 0 ? size : `${number < 0 ? "−" : "+"}${size}`;
}
