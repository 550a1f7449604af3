import { button, field, form, iconButton, submit } from "./controls.js";
import { h } from "./dom.js";
import { t } from "./words.js";

/** A modal dialog. `draw(close)` gives its content. It resolves to what `close` was given. */
export function dialog(title, draw, kind = "modal") {
  return new Promise((resolve) => {
    const close = (result) => {
      node.close();
      node.remove();
      resolve(result);
    };
    const head = h("header.dialog-head", h("h2", title), iconButton("close", t("close"), () => close()));
    const node = h(`dialog.${kind}`, { "aria-label": title, onclose: () => close() }, head, draw(close));
    document.body.append(node);
    if (kind === "sheet") node.closedBy = "any";
    node.showModal();
  });
}

export const closeDialogs = () => document.querySelectorAll("dialog").forEach((node) => node.close());

/** A dialog with a form. It resolves to true once `onSubmit` has succeeded. */
export function formDialog(title, fields, label, onSubmit, kind = "primary") {
  return dialog(title, (close) =>
    form(
      async (values) => {
        await onSubmit(values);
        close(true);
      },
      fields,
      h(".actions", button(t("cancel"), () => close(), "quiet"), submit(label, kind)),
    ),
  );
}

export function askText(title, label, { value, hint, maxlength }, onText) {
  const input = h("input", { name: "text", required: true, autofocus: true, autocomplete: "off", maxlength, value });
  return formDialog(title, field(label, input, hint), t("save"), ({ text }) => onText(text));
}
