// Signing in, language, theme and health.

import { hasToken, recall, remember, request, setToken } from "./api.js";
import "./playground.js";
import { loadSettings } from "./settings.js";
import { byId, currentLanguage, describe, say, setLanguage, word } from "./view.js";

const HEALTH_EVERY_MS = 10_000;
const prefersDark = window.matchMedia("(prefers-color-scheme: dark)");

function show(id) {
  for (const screen of ["loading", "sign-in", "console"]) byId(screen).hidden = screen !== id;
  byId("sign-out").hidden = id !== "console";
}

function askForToken(why) {
  setToken("");
  show("sign-in");
  say(byId("sign-in-status"), why, "bad");
  byId("token").focus();
}

async function enter() {
  const linked = new URLSearchParams(window.location.hash.slice(1)).get("token");
  if (linked) {
    setToken(linked);
    window.history.replaceState(null, "", window.location.pathname);
  }
  if (!hasToken()) return askForToken("");
  show("loading");
  byId("retry").hidden = true;
  say(byId("loading-status"), "loading", "busy");
  try {
    await loadSettings();
    show("console");
  } catch (failure) {
    if (failure.status === 401) return;
    if (failure.status === 403) return askForToken(() => describe(failure));
    say(byId("loading-status"), () => describe(failure), "bad");
    byId("retry").hidden = false;
  }
}

async function showHealth() {
  const health = await request("GET", "healthz").catch(() => null);
  const badge = byId("health");
  badge.hidden = false;
  if (!health) say(badge, "offline", "bad");
  else if (health.redis === "down") say(badge, "redisDown", "bad");
  else say(badge, () => (health.redis === "up" ? word("redisUp", health.version) : health.version));
}

function isDark() {
  const { theme } = document.documentElement.dataset;
  return theme ? theme === "dark" : prefersDark.matches;
}

function setTheme(theme) {
  document.documentElement.dataset.theme = theme;
  say(byId("theme"), isDark() ? "light" : "dark");
}

function chooseLanguage(language) {
  setLanguage(language);
  Object.assign(byId("language"), language === "zh" ? { textContent: "English", lang: "en" } : { textContent: "中文", lang: "zh" });
}

byId("language").addEventListener("click", () => {
  chooseLanguage(currentLanguage() === "zh" ? "en" : "zh");
  remember("localStorage", "webwell.language", currentLanguage());
});
byId("theme").addEventListener("click", () => {
  const theme = isDark() ? "light" : "dark";
  setTheme(theme);
  remember("localStorage", "webwell.theme", theme);
});
byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  const token = byId("token").value.trim().replace(/^WEBWELL_ADMIN_TOKEN=/, "");
  byId("token").value = "";
  // Anything else cannot be put in a header, and would look like a network failure.
  if (!/^[!-~]+$/.test(token)) return askForToken("wrongToken");
  setToken(token);
  enter();
});
byId("sign-out").addEventListener("click", () => {
  setToken("");
  window.location.reload();
});
byId("retry").addEventListener("click", enter);
window.addEventListener("hashchange", enter);
window.addEventListener("token-refused", () => askForToken("wrongToken"));
prefersDark.addEventListener("change", () => setTheme(document.documentElement.dataset.theme));

chooseLanguage(recall("localStorage", "webwell.language") || (navigator.language.startsWith("zh") ? "zh" : "en"));
setTheme(recall("localStorage", "webwell.theme"));
setInterval(showHealth, HEALTH_EVERY_MS);
showHealth();
enter();
