import { request } from "./api.js";
import { fill, h } from "./dom.js";
import { pathOf } from "./session.js";

// Fetched and not linked, since an <img> cannot send the access key.
const pictures = new WeakMap();

/** Her picture, or until it comes the first letter of her name. */
export function avatar(character, size = "small") {
  const node = h(`span.avatar.${size}`, { "aria-hidden": "true" }, [...character.name][0]);
  if (!character.has_avatar) return node;
  if (!pictures.has(character)) {
    const picture = request("GET", pathOf(character, "/avatar")).then((response) => response.blob());
    pictures.set(character, picture.then(URL.createObjectURL));
  }
  pictures.get(character).then(
    (src) => fill(node, h("img", { src, alt: "" })),
    () => pictures.delete(character),
  );
  return node;
}
