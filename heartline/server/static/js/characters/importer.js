// Drop in a card or a log. A dry run shows what it holds before anything is stored.

import { call } from "../api.js";
import { field, loaded, toast } from "../controls.js";
import { formDialog } from "../dialog.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { go, href } from "../route.js";
import { openSession, session } from "../session.js";
import { t } from "../words.js";

const COUNTS = ["messages", "facts", "lore_entries", "aliases", "already_there", "skipped_count"];
const REMARKS = 20;

function summary(report) {
  const known = session.characters.find((character) => character.id === report.character);
  const count = (name) => report[name] > 0 && [h("dt", t(`import_${name}`)), h("dd", String(report[name]))];
  const remarks = [...report.notes, ...report.skipped].slice(0, REMARKS);
  return [
    h("p.words", t(`import_${report.character_was}`, known?.name ?? report.character)),
    h("dl.counts", COUNTS.map(count)),
    remarks.length > 0 && h("ul.remarks.hint", remarks.map((remark) => h("li", remark))),
  ];
}

async function bringIn(file) {
  if (file.size > session.max_upload) return toast(t("too_large", file.name, session.max_upload / 2 ** 20));
  const query = { name: file.name, otherwise: session.her.id };
  const upload = (dry_run) => call("POST", "/import", { file, query: { ...query, dry_run } });
  const preview = loaded(".preview", () => upload(true).then(summary));
  const option = (name, choices) => {
    const onchange = ({ target }) => {
      query[name] = target.value || null;
      preview.reload();
    };
    const options = Object.entries({ "": t(`${name}_default`), ...choices });
    return field(t(`import_${name}`), h("select", { onchange }, options.map(([value, text]) => h("option", { value }, text))));
  };
  const options = h(
    ".pair",
    option("character", Object.fromEntries(session.characters.map(({ id, name }) => [id, name]))),
    option("if_exists", { keep: t("keep_her"), replace: t("replace_her") }),
    option("date_order", { dmy: t("day_first"), mdy: t("month_first") }),
    option("encoding", { gb18030: "GB18030 / GBK", big5: "Big5", "utf-16": "UTF-16", cp1252: "Windows-1252" }),
  );
  let report;
  const save = async () => (report = await upload(false));
  if (!(await formDialog(file.name, [preview, options], t("import"), save))) return;
  await openSession();
  go(href(report.messages ? "diary" : "characters", {}, { id: report.character }));
  toast(t("imported", file.name));
}

export function dropZone() {
  async function take(files) {
    for (const file of [...files]) await bringIn(file).catch((error) => toast(error.message));
    input.value = "";
  }
  const over = (now) => (event) => {
    event.preventDefault();
    zone.classList.toggle("over", now);
    if (event.type === "drop") take(event.dataTransfer.files);
  };
  const input = h("input.unseen", { type: "file", multiple: true, onchange: () => take(input.files) });
  const events = { ondragover: over(true), ondragleave: over(false), ondrop: over(false) };
  const zone = h("label.drop", events, input, icon("upload"), h("b", t("drop")), h("span.hint", t("drop_hint")));
  return zone;
}
