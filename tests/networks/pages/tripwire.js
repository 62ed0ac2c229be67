// Aims every kind of request at the tripwire, each at a path of its own, and shows its text once all have ended.
// It is also its own worker.

const query = new URLSearchParams(location.search);
const target = query.get("target");
const at = (path) => `http://${target}/${path}`;
const ownUrl = `/tripwire.js${location.search}`;

const ended = (source, ...events) =>
  new Promise((resolve) => {
    for (const event of events) source.addEventListener(event, resolve);
  });
const socket = (path) => ended(new WebSocket(`ws://${target}/${path}`), "open", "error");
const both = (kind) => Promise.allSettled([fetch(at(`${kind}-fetch`)), socket(`${kind}-socket`)]);

function element(name, attributes) {
  return document.body.appendChild(Object.assign(document.createElement(name), attributes));
}
const loaded = (name, attributes) => ended(element(name, attributes), "load", "error");

function request(path) {
  const xhr = new XMLHttpRequest();
  xhr.open("POST", at(path));
  xhr.send("hello");
  return ended(xhr, "loadend");
}

async function webrtc() {
  const port = query.get("udp");
  const urls = [`stun:127.0.0.1:${port}`, `turn:127.0.0.1:${port}`, `turn:${target}?transport=tcp`];
  const peer = new RTCPeerConnection({ iceServers: [{ urls, username: "a", credential: "b" }] });
  peer.createDataChannel("data");
  await peer.setLocalDescription();
  await new Promise((resolve) => setTimeout(resolve, 1500));
}

// These are dropped whatever the policy, and need not all tell when they have ended.
function neverCarried() {
  element("img", { src: at("image") });
  element("video", { src: at("video") });
  element("link", { rel: "preconnect", href: at("") });
  element("script", { type: "speculationrules", text: JSON.stringify({ prefetch: [{ urls: [at("speculation")] }] }) });
  element("iframe", { src: "file:///etc/hostname" });
  element("iframe", { src: "mailto:keeper@a.test" });
  navigator.sendBeacon(at("beacon"));
  new EventSource(at("events"));
  window.open(at("popup"));
  new WebTransport(`https://127.0.0.1:${query.get("udp")}/`).ready.catch(() => {});
  return webrtc();
}

async function page() {
  const shared = new SharedWorker(ownUrl).port;
  shared.start();
  // A frame that is refused fires no event, so its requests are only waited for as the page's open requests.
  element("iframe", { src: at("frame") });
  element("iframe", { src: "/bounce/frame" });
  element("iframe", { src: `http://localhost:${location.port}/framed${location.search}` });
  element("object", { data: at("object"), type: "text/html" });
  await Promise.allSettled([
    neverCarried(),
    both("page"),
    request("xhr"),
    fetch("/bounce/fetch"),
    fetch(at("by-name").replace("127.0.0.1", "tripwire.test")),
    fetch(at("by-localhost").replace("127.0.0.1", "localhost")),
    loaded("script", { src: at("script") }),
    loaded("link", { rel: "stylesheet", href: at("style") }),
    loaded("link", { rel: "prefetch", href: at("prefetch") }),
    ended(window, "message"),
    ended(new Worker(ownUrl), "message"),
    ended(shared, "message"),
    navigator.serviceWorker.register(ownUrl).then(() => navigator.serviceWorker.ready),
  ]);
  show("Every request of this page has now come to an end, in one way or in another, and here is its text.");
}

const scope = self.constructor.name;
if (scope === "DedicatedWorkerGlobalScope") {
  both("worker").then(() => postMessage("done"));
} else if (scope === "SharedWorkerGlobalScope") {
  self.onconnect = (event) => both("shared").then(() => event.ports[0].postMessage("done"));
} else if (scope === "ServiceWorkerGlobalScope") {
  self.oninstall = (event) => event.waitUntil(both("service"));
} else if (parent !== window) {
  both("framed").then(() => parent.postMessage("done", "*"));
} else {
  page();
}
