// Connect a chat model, or choose the one that runs on this computer.

import { call, get, post } from "../api.js";
import { choice, field, form, submit } from "../controls.js";
import { fill, h } from "../dom.js";
import { t } from "../words.js";

const ADDRESSES = {
  OpenAI: "https://api.openai.com/v1",
  DeepSeek: "https://api.deepseek.com/v1",
  DashScope: "https://dashscope.aliyuncs.com/compatible-mode/v1",
  SiliconFlow: "https://api.siliconflow.cn/v1",
  Ollama: "http://localhost:11434/v1",
};

const origin = (address) => URL.canParse(address) && new URL(address).origin;

function input(name, attributes) {
  return h("input", { name, autocomplete: "off", autocapitalize: "off", spellcheck: "false", ...attributes });
}

function endpointFields(setup) {
  const key = input("api_key", { type: "password" });
  const showKey = () => {
    const kept = setup.has_key && origin(address.value) === origin(setup.base_url);
    key.placeholder = t(kept ? "key_kept" : setup.has_key ? "key_new_host" : "key_optional");
  };
  const address = input("base_url", {
    type: "url",
    required: true,
    list: "addresses",
    value: setup.base_url,
    placeholder: "https://…/v1",
    oninput: showKey,
  });
  showKey();
  return h(
    "fieldset",
    field(t("address"), address),
    h("datalist", { id: "addresses" }, Object.entries(ADDRESSES).map(([label, value]) => h("option", { value, label }))),
    field(t("model_name"), input("model", { required: true, value: setup.base_url && setup.model })),
    field(t("api_key"), key, t("api_key_hint")),
  );
}

function localFields(setup) {
  const model = input("model", { value: setup.base_url ? "" : setup.model, placeholder: setup.local_model });
  return h("fieldset", field(t("local_model"), model, t("local_model_hint")));
}

export async function modelForm(saveLabel, onSaved) {
  const setup = await get("/setup");
  const groups = { endpoint: endpointFields(setup), local: localFields(setup) };
  const status = h("p.status", { role: "status" });
  const chosen = setup.base_url || !setup.chosen ? "endpoint" : "local";

  function choose(kind) {
    for (const [name, group] of Object.entries(groups)) group.hidden = group.disabled = name !== kind;
    fill(status);
  }

  async function act({ kind, ...body }, pressed) {
    status.className = "status";
    fill(status, pressed === "test" && t(`testing_${kind}`));
    try {
      if (pressed !== "test") return await onSaved(await call("PUT", "/setup", { body }));
      const { model, reply, seconds, can_reflect } = await post("/setup/test", body);
      status.classList.toggle("good", can_reflect);
      fill(status, t("tested", model, seconds.toFixed(1)), h("q", reply), !can_reflect && h("b", t("too_small")));
    } catch (error) {
      fill(status);
      throw error;
    }
  }

  const option = (value) =>
    choice([h("b", t(`kind_${value}`)), h("span.hint", t(`kind_${value}_hint`))], {
      type: "radio",
      name: "kind",
      value,
      checked: value === chosen,
      onchange: () => choose(value),
    });
  choose(chosen);
  return form(
    act,
    setup.overridden.length > 0 && h("p.notice", t("overridden", setup.overridden.join(", "))),
    h(".kinds", { role: "radiogroup", "aria-label": t("model") }, Object.keys(groups).map(option)),
    Object.values(groups),
    status,
    h(".actions", submit(t("test"), "plain", "test"), submit(saveLabel)),
  );
}
