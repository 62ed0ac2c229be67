// The settings form. It sends only what was changed, so that it undoes nobody else's save.

import { request } from "./api.js";
import { byId, describe, enable, hasWord, number, say, word } from "./view.js";

const PATH = "api/settings/web-access";
const NAMES = { deepseek: "DeepSeek", searxng: "SearXNG", duckduckgo: "DuckDuckGo" };
const switches = { search_enabled: byId("search-enabled"), fetch_enabled: byId("fetch-enabled") };
const [menu, key, status] = ["provider", "key", "settings-status"].map(byId);

let saved = null;
let providers = [];
/** Whether the next save removes the chosen provider's key. */
let removing = false;
let busy = false;

const chosen = () => providers.find((provider) => provider.name === menu.value);
const title = (name) => (name === "auto" ? word("auto") : (NAMES[name] ?? name[0].toUpperCase() + name.slice(1)));

export async function loadSettings() {
  const [settings, listed] = await Promise.all([request("GET", PATH), request("GET", "api/settings/providers")]);
  [saved, providers] = [settings.web_access, listed];
  menu.replaceChildren(...providers.map(({ name }) => new Option("", name)));
  menu.value = saved.provider;
  for (const [name, input] of Object.entries(switches)) input.checked = saved[name];
  clearKey();
  render();
}

function clearKey() {
  key.value = "";
  removing = false;
}

function keyChange() {
  const typed = key.value.trim();
  return typed || removing ? { api_keys: { [menu.value]: typed } } : {};
}

function changes() {
  const form = { provider: menu.value };
  for (const [name, input] of Object.entries(switches)) form[name] = input.checked;
  return { ...Object.fromEntries(Object.entries(form).filter(([name, value]) => value !== saved[name])), ...keyChange() };
}

const isChanged = () => Object.keys(changes()).length > 0;

function render() {
  if (!saved) return;
  const { name, key_variable: variable, key_source: source, has_address: hasAddress } = chosen();
  for (const [index, { name, key_source: hasKey }] of providers.entries()) {
    menu.options[index].text = hasKey ? word("withKey", title(name)) : title(name);
  }
  const about = name === "searxng" && !hasAddress ? "needsAddress" : `about_${name}`;
  say(byId("provider-hint"), hasWord(about) ? about : source ? "" : "needsKey");

  byId("key-field").hidden = !variable;
  const state = removing ? "keyRemoving" : ({ saved: "keySaved", environment: "keyFromVariable" }[source] ?? "noKey");
  say(byId("key-state"), state, removing ? "bad" : source ? "good" : "");
  key.placeholder = word(source && !removing ? "replaceKey" : "pasteKey");
  const hint = { saved: "keepHint", environment: "variableHint" }[source] ?? "keyHint";
  say(byId("key-hint"), () => word(removing ? "removeHint" : hint, variable));
  byId("remove-key").hidden = source !== "saved";
  say(byId("remove-key"), removing ? "keepKey" : "removeKey");
  say(byId("test"), variable ? "testKey" : "testProvider");

  for (const id of ["save", "test", "remove-key"]) enable(byId(id), !busy);
}

function edited() {
  render();
  say(status, isChanged() ? "unsaved" : "", "warn");
}

/** The fields are locked meanwhile, so that the outcome is about what they show. */
async function whileBusy(doing, work) {
  if (busy) return;
  const [fields, focused] = [[menu, key, ...Object.values(switches)], document.activeElement];
  const lock = (locked) => {
    busy = locked;
    for (const field of fields) field.disabled = locked;
    render();
  };
  lock(true);
  say(status, doing, "busy");
  try {
    await work();
  } catch (failure) {
    say(status, () => describe(failure), "bad");
  }
  lock(false);
  if (document.activeElement === document.body) focused.focus();
}

async function save() {
  await request("PUT", PATH, changes());
  await loadSettings();
  say(status, "saved", "good");
}

async function test() {
  const trial = { provider: menu.value, ...(removing ? {} : keyChange()) };
  const { error, duration_ms: took } = await request("POST", "api/settings/test", trial);
  // Advice to run a command is no help beside the field for the key.
  if (error) throw new Error(error.replace(/; [^;\n]*`webwell .*/g, ""));
  say(status, () => word(isChanged() ? "worksUnsaved" : "works", number(took)), "good");
}

byId("settings").addEventListener("submit", (event) => {
  event.preventDefault();
  whileBusy("saving", save);
});
byId("test").addEventListener("click", () => whileBusy("testing", test));
byId("remove-key").addEventListener("click", () => {
  if (busy) return;
  removing = !removing;
  key.value = "";
  edited();
});
key.addEventListener("input", () => {
  removing = false;
  edited();
});
// A key that was typed for one provider must never be sent to another.
menu.addEventListener("change", () => {
  clearKey();
  edited();
});
for (const input of Object.values(switches)) input.addEventListener("change", edited);
window.addEventListener("language-chosen", render);
