// The elements of `web/index.html`, and the browser's timers, address bar and clipboard.
// Names come from other people's files and links, so text only ever goes into `textContent`.

const element = (id) => document.getElementById(id);

export function tell(text) {
  element("words").textContent = text;
  document.body.dataset.state = "stopped";
}

export function link() {
  return location.search.slice(1);
}

export function showLink(link) {
  history.replaceState(null, "", link ? `?${link}` : location.pathname);
}

export function inputCanvas() {
  return element("window");
}

export function newCanvas() {
  return document.createElement("canvas");
}

export function showPicture(canvas, onContextLost) {
  canvas.addEventListener("webglcontextlost", onContextLost, { once: true });
  element("picture").replaceChildren(canvas);
  document.body.dataset.state = "running";
  element("window").focus();
}

export function isFullScreen() {
  return Boolean(document.fullscreenElement);
}

export function toggleFullScreen() {
  // A phone may have no full screen, and a frame may be refused it.
  const change = isFullScreen() ? document.exitFullscreen() : document.documentElement.requestFullscreen?.();
  change?.catch(() => {});
}

export function pause() {
  return new Promise((resolve) => setTimeout(resolve));
}

/** Shows `title` after a moment. The browser does that even while the page's thread is busy. */
export async function beginBusy(title) {
  element("busy").textContent = `${title}…`;
  element("busy").hidden = false;
  // The animation must have reached the compositor before the work holds up the thread. A hidden page draws nothing.
  if (!document.hidden) await new Promise(requestAnimationFrame);
  await pause();
}

export function endBusy() {
  element("busy").hidden = true;
}

export function repeat(milliseconds, callback) {
  setInterval(callback, milliseconds);
  document.addEventListener("visibilitychange", () => document.hidden && callback());
}

export function whenClosed(callback) {
  // A page that is persisted comes back as it was, with the Back button.
  addEventListener("pagehide", (event) => event.persisted || callback());
}

let pasted;

export function whenPasted(callback) {
  addEventListener("paste", (event) => {
    pasted = event.clipboardData.getData("text/plain") || undefined;
    callback();
  });
}

export function takePastedText() {
  const text = pasted;
  pasted = undefined;
  return text;
}

export function copy(text) {
  navigator.clipboard?.writeText(text).catch(() => {});
}
