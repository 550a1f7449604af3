import { fill, h } from "../dom.js";
import { icon } from "../icons.js";
import { session, wakeMemory } from "../session.js";
import { t } from "../words.js";

const IME_KEY = 229;
const drafts = new Map();

export const hasKeyboard = () => matchMedia("(hover: hover)").matches;

/** A box that grows with its text. On a touch screen Enter is a new line, as in other chat apps. */
export function messageBox(attributes, onEnter) {
  // No maxlength, which would cut a paste short without a word. What the server refuses comes back whole.
  const box = h("textarea", { rows: 1, ...attributes });
  box.fit = () => {
    box.style.height = "auto";
    box.style.height = `${box.scrollHeight}px`;
  };
  box.addEventListener("input", box.fit);
  box.addEventListener("keydown", (event) => {
    // Safari ends the composition before the Enter that confirms it, and leaves only this key code.
    if (event.isComposing || event.keyCode === IME_KEY) return event.stopPropagation();
    if (event.key !== "Enter" || event.shiftKey || !hasKeyboard()) return;
    event.preventDefault();
    onEnter();
  });
  return box;
}

/** `place` names the draft, which outlasts a visit to another view. */
export function createComposer(place, onSend, onStop) {
  let busy = false;
  const label = t("write_to", session.her.name);
  const box = messageBox({ placeholder: label, "aria-label": label, oninput: () => write(box.value) }, send);
  box.addEventListener("input", wakeMemory);
  const action = h("button.send", { type: "button", onclick: () => (busy ? onStop() : send()) });

  function write(text) {
    if (box.value !== text) box.value = text;
    drafts.set(place, text);
    action.ariaDisabled = String(!busy && !text.trim());
    if (box.isConnected) box.fit();
  }

  function send() {
    const text = box.value.trim();
    if (busy || !text) return;
    write("");
    box.focus();
    onSend(text);
  }

  function setBusy(now) {
    busy = now;
    action.ariaLabel = action.title = t(busy ? "stop" : "send");
    fill(action, icon(busy ? "stop" : "send"));
    write(drafts.get(place) ?? "");
  }

  setBusy(false);
  return {
    node: h(".composer", box, action),
    setBusy,
    giveBack: (text) => write([text, box.value].filter(Boolean).join("\n")),
    focus() {
      box.fit();
      if (hasKeyboard()) box.focus();
    },
  };
}
