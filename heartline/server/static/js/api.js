// Every request to the server. A failure is an Error whose message can be shown as it is.

import { language } from "./preferences.js";
import { t } from "./words.js";

const KEY = "heartline.key";

export const accessKey = () => sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);

export function useAccessKey(key, keep) {
  sessionStorage.removeItem(KEY);
  localStorage.removeItem(KEY);
  if (key) (keep ? localStorage : sessionStorage).setItem(KEY, key);
}

async function reaching(promise) {
  try {
    return await promise;
  } catch (error) {
    throw error.name === "AbortError" ? error : new Error(t("unreachable"));
  }
}

export async function request(method, path, { query = {}, body, file, signal } = {}) {
  const given = new URLSearchParams(Object.entries(query).filter(([, value]) => value != null));
  const headers = { "Accept-Language": language() };
  if (accessKey()) headers.Authorization = `Bearer ${accessKey()}`;
  if (body || file) headers["Content-Type"] = file ? "application/octet-stream" : "application/json";
  const options = { method, headers, signal, body: file ?? (body && JSON.stringify(body)) };
  const response = await reaching(fetch(`/api${path}?${given}`, options));
  if (response.ok) return response;
  if (response.status === 401) dispatchEvent(new Event("locked"));
  const problem = await response.json().catch(() => null);
  const error = new Error(problem?.error?.message ?? `HTTP ${response.status}`);
  throw Object.assign(error, { status: response.status });
}

export async function call(method, path, options) {
  const response = await request(method, path, options);
  return response.status === 204 ? null : response.json();
}

export const get = (path, query) => call("GET", path, { query });
export const post = (path, body) => call("POST", path, { body });

/** Give each piece of a reply to `onText`, and return the whole reply. */
export async function streamReply(path, body, onText, signal) {
  const response = await request("POST", path, { body, signal });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const { value, done } = await reaching(reader.read());
    if (done) throw new Error(t("unreachable"));
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    for (const line of lines.filter((one) => one.startsWith("data:"))) {
      const event = JSON.parse(line.slice(5));
      if (event.error) throw new Error(event.error.message);
      if (event.reply) return event.reply;
      onText(event.text);
    }
  }
}
