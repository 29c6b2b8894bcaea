// Keeps #live up to date, from the stream and from the replies to this page's own requests,
// without disturbing what the reader is typing, has focused or has opened.
"use strict";

const live = document.getElementById("live");
const offline = document.getElementById("offline");
const SILENCE = 50_000; // The server pings well within this.
const OVERDUE = 2000; // A stream that has not brought our own change by then may have died unnoticed.
let source, shown, watchdog, pushed;

function isEdited(node) {
  return [...node.querySelectorAll("textarea:not([readonly]), input[data-typed]")].some(
    (field) => field.value !== field.defaultValue,
  ) || node.querySelector("form[data-edited]") !== null;
}

function beforeNodeMorphed(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE || old.id !== fresh.id) return true;
  if (old.matches("article.card")) {
    if (old.isEqualNode(fresh)) return false;
    if (!old.querySelector("a, button") && fresh.matches("article.card")) {
      // Nothing here can hold the focus, and replacing is much quicker than morphing.
      old.className = fresh.className;
      old.replaceChildren(...fresh.cloneNode(true).childNodes);
      return false;
    }
  }
  if ("keep" in old.dataset) {
    // A part that loads itself. It is loaded again when its revision changes, unless it is being edited.
    old.hidden = fresh.hidden;
    if (old.dataset.keep !== fresh.dataset.keep && !isEdited(old)) {
      old.dataset.keep = fresh.dataset.keep;
      htmx.trigger(old, "refresh");
    }
    return false;
  }
  // Typed text keeps the revision that it was typed against, so that the server can tell a clash.
  return !("guard" in old.dataset && isEdited(old));
}

function show(html) {
  shown = html;
  const said = () => live.querySelector("[data-announce]")?.dataset.announce;
  const [before, focused] = [said(), live.contains(document.activeElement)];
  Idiomorph.morph(live, html, {
    morphStyle: "innerHTML",
    callbacks: { beforeNodeMorphed, beforeAttributeUpdated: (name) => name !== "open" },
  });
  htmx.process(live);
  showLocalTimes();
  if (said() !== before) document.getElementById("announcer").textContent = said();
  if (focused && document.activeElement === document.body) {
    live.querySelector("[data-next]")?.focus({ preventScroll: true });
  }
}

document.addEventListener("htmx:beforeSend", (event) => (event.detail.xhr.lastPush = pushed));
document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (source?.readyState === EventSource.OPEN) detail.headers["X-Streaming"] = "true";
});
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const { status, lastPush } = detail.xhr;
  if (detail.target !== live || detail.isError) return;
  detail.shouldSwap = false;
  if (status < 300) markSaved(detail.requestConfig);
  // If the stream spoke during the request it may be ahead of the reply, and if not, it is about to be.
  if (lastPush !== pushed) show(pushed);
  else if (status !== 204) show(detail.serverResponse);
  else setTimeout(() => lastPush === pushed && listen(), OVERDUE);
});

function markSaved({ formData, elt }) {
  for (const field of live.querySelectorAll("[data-guard] :is(textarea, [data-typed])")) {
    const settledInDialog = formData.has(field.name) && elt.getAttribute("action") === field.form.getAttribute("hx-post");
    if (settledInDialog || formData.get(field.name) === field.value) field.defaultValue = field.value;
  }
}

for (const type of ["input", "change"]) on(type, "#live form.declaration", (form) => (form.dataset.edited = ""));
addEventListener("beforeunload", (event) => isEdited(live) && event.preventDefault());

function listen() {
  hangUp();
  if (document.hidden || !live.dataset.stream) return; // Browsers allow only six streams to a site.
  const alive = () => {
    offline.hidden = true;
    clearTimeout(watchdog);
    watchdog = setTimeout(lost, SILENCE);
  };
  source = new EventSource(live.dataset.stream);
  source.onopen = alive;
  source.onerror = lost;
  source.onmessage = (event) => {
    alive();
    pushed = event.data;
    if (pushed !== shown) show(pushed); // The reply to a click may have brought it already.
  };
  source.addEventListener("ping", alive);
  source.addEventListener("end", ended);
}

function hangUp() {
  clearTimeout(watchdog);
  source?.close();
}

function lost() {
  hangUp();
  offline.hidden = false;
  watchdog = setTimeout(listen, 1000 + 1000 * Math.random());
}

function ended() {
  hangUp();
  delete live.dataset.stream;
  offline.textContent = offline.dataset.ended;
  offline.hidden = false;
}

document.addEventListener("visibilitychange", listen);
addEventListener("online", listen);
addEventListener("offline", lost);
listen();

// Shortcuts. Alt makes them work while typing, and keeps single letters free for screen readers.
document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input, textarea, select");
  if (dialog.open || event.ctrlKey || event.metaKey || event.repeat) return;
  const key = event.altKey && event.shiftKey ? event.code.replace("Key", "") : !typing && event.key === "?" && "?";
  const control = key && document.querySelector(`[data-key="${key}"]`);
  if (!control) return;
  event.preventDefault();
  control.focus();
  if (!control.matches("textarea, select")) control.click();
});
