// Runs a tool as a model would, and shows the reply. Everything in a reply is untrusted, and is only ever set as text.

import { request } from "./api.js";
import { byId, describe, enable, number, reason, say, word } from "./view.js";

const status = byId("call-status");
const checked = (name) => document.querySelector(`[name="${name}"]:checked`).value;

/** The call on show: its tool and arguments, its reply, the slices that led to it, and the outline that came first. */
let shown = null;
let running = null;

function argumentsOf(form) {
  const given = {};
  for (const { name, type, value } of form.elements) {
    const text = value.trim();
    if (!name || !text) continue;
    if (name === "domainFilter") given[name] = text.split(/[\s,，]+/).filter(Boolean);
    else given[name] = type === "number" ? Number(text) : text;
  }
  return given;
}

async function run(tool, given, earlier = [], outline = null) {
  running?.abort();
  const call = new AbortController();
  running = call;
  render();
  const reply = await request("POST", `api/playground/${tool}`, given, call.signal).catch((failure) => failure);
  if (running !== call) return;
  running = null;
  const ran = !(reply instanceof Error);
  shown = ran ? { tool, given, reply, earlier, outline: outline ?? reply.record.outline ?? [] } : null;
  render();
  byId("output").scrollTop = 0;
  if (call.signal.aborted) say(status, "cancelled");
  else if (!ran) say(status, () => describe(reply), "bad");
}

function render() {
  byId("result").setAttribute("aria-busy", String(running !== null));
  byId("cancel").hidden = !running;
  byId("empty").hidden = shown !== null;
  byId("result").hidden = !shown;
  byId("refusal").hidden = !shown?.reply.error || running !== null;
  byId("facts").replaceChildren(...(shown && !running ? facts() : []));
  if (running) say(status, "running", "busy");
  if (!shown || running) return;

  const { error, record } = shown.reply;
  if (error) say(status, () => error.split(":")[0], "bad");
  else if (record.incomplete) say(status, "incomplete", "warn");
  else say(status, record.cached ? "fromCache" : "done", "good");
  byId("refusal-reason").textContent = reason(error);
  byId("refusal-message").textContent = error.slice(error.indexOf(":") + 2);
  byId("output").textContent = output();
  renderPager();
}

function output() {
  const view = checked("view");
  if (view === "call") return `web_${shown.tool}(${JSON.stringify(shown.given, null, 2)})`;
  return view === "record" ? JSON.stringify(shown.reply.record, null, 2) : shown.reply.text;
}

const hits = () => shown.reply.record.queries?.flatMap((query) => query.results) ?? [];

function facts() {
  const { record, text, error, duration_ms: took } = shown.reply;
  const bytes = new TextEncoder().encode(text).length;
  const size = bytes < 1000 ? `${bytes} B` : `${(bytes / 1000).toFixed(1)} kB`;
  const pairs = [
    ["http", record.status_code],
    ["type", record.content_type],
    ["answeredBy", !error && record.queries?.[0].provider],
    ["count", !error && record.queries && String(hits().length)],
    ["time", `${number(took)} ms`],
    ["size", word("sizeOf", number([...text].length), size)],
  ];
  return pairs
    .filter(([, value]) => value)
    .map(([name, value]) => {
      const [pair, term, detail] = ["div", "dt", "dd"].map((tag) => document.createElement(tag));
      term.textContent = word(name);
      detail.textContent = value;
      pair.append(term, detail);
      return pair;
    });
}

function renderPager() {
  const { record, error } = shown.reply;
  const isSlice = shown.tool === "fetch" && !error && record.content !== "" && record.passages.length === 0;
  byId("position").hidden = !isSlice;
  if (isSlice) {
    const [start, length, total] = [record.offset, [...record.content].length, record.total_chars];
    byId("range").textContent = word("range", number(start), number(start + length), number(total));
    Object.assign(byId("thumb").style, { marginLeft: `${(100 * start) / total}%`, width: `${(100 * length) / total}%` });
  }
  const [hasPrevious, hasNext] = [shown.earlier.length > 0, Number.isInteger(record.next_offset)];
  for (const [id, enabled] of Object.entries({ previous: hasPrevious, next: hasNext })) {
    byId(id).hidden = !hasPrevious && !hasNext;
    enable(byId(id), enabled);
  }

  const headings = shown.outline.map(({ level, heading, offset }) => new Option("\u2003".repeat(level - 1) + heading, offset));
  const targets = shown.tool === "search" ? hits().map(({ title, url }) => new Option(title || url, url)) : headings;
  const label = word(shown.tool === "search" ? "readResult" : "jump");
  byId("jump").replaceChildren(new Option(label, ""), ...targets);
  byId("jump").setAttribute("aria-label", label);
  byId("jump").hidden = targets.length === 0;
  byId("pager").hidden = !isSlice && !hasPrevious && targets.length === 0;
}

/** The call that reads the text on show from `offset`, as the reply's footer would give it. */
function from(offset, section) {
  const { response_id: responseId, url } = shown.reply.record;
  const source = responseId ? { responseId } : { url, mode: shown.given.mode };
  return { ...source, section, offset, limit: shown.given.limit };
}

function turnTo(offset, section) {
  const { given, reply, earlier, outline } = shown;
  const here = given.query ? { ...from(), query: given.query } : from(reply.record.offset, given.section);
  run("fetch", from(offset, section), [...earlier, here], outline);
}

function showForm() {
  for (const tool of ["fetch", "search"]) byId(`${tool}-form`).hidden = tool !== checked("tool");
}

function fetchUrl(url) {
  document.querySelector('[name="tool"][value="fetch"]').checked = true;
  showForm();
  byId("url").value = url;
  byId("url").focus();
  byId("fetch-form").requestSubmit();
}

for (const tool of ["fetch", "search"]) {
  byId(`${tool}-form`).addEventListener("submit", (event) => {
    event.preventDefault();
    run(tool, argumentsOf(event.target));
  });
}
for (const input of document.getElementsByName("tool")) input.addEventListener("change", showForm);
for (const input of document.getElementsByName("view")) input.addEventListener("change", render);
for (const example of document.querySelectorAll("[data-url]")) {
  example.addEventListener("click", () => fetchUrl(example.dataset.url));
}
byId("cancel").addEventListener("click", () => running?.abort());
byId("next").addEventListener("click", () => {
  const { next_offset: offset } = shown.reply.record;
  if (Number.isInteger(offset)) turnTo(offset, shown.given.section);
});
byId("previous").addEventListener("click", () => {
  const { earlier, outline } = shown;
  if (earlier.length > 0) run("fetch", earlier.at(-1), earlier.slice(0, -1), outline);
});
byId("jump").addEventListener("change", ({ target: { value } }) => {
  if (value === "") return;
  if (shown.tool === "search") fetchUrl(value);
  else turnTo(Number(value));
});
byId("copy").addEventListener("click", async () => {
  try {
    await navigator.clipboard.writeText(output());
    say(status, "copied", "good");
  } catch {
    // Browsers keep the clipboard from pages in plain HTTP.
    window.getSelection().selectAllChildren(byId("output"));
    say(status, "selected");
  }
});
window.addEventListener("language-chosen", render);
showForm();
