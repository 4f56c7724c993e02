// Shares the keyboard and the wheel between the browser and the window.
//
// The window prevents the default of all that it hears, so what is the browser's is stopped before it gets there.

let layout = new Map();
let isPlain = true;

export async function shareKeys(controlLetters) {
  addEventListener("keydown", (event) => {
    if (isForBrowser(event, controlLetters)) event.stopPropagation();
    const isLetter = /^\p{L}$/u.test(event.key);
    isPlain = !event.altKey && !event.getModifierState("AltGraph") && (isLetter || !event.shiftKey);
  }, { capture: true });
  addEventListener("wheel", (event) => {
    if (event.ctrlKey) event.stopPropagation();
  }, { capture: true });

  // Only Chromium tells, and not to a page inside another's frame.
  const askForLayout = async () => (layout = (await navigator.keyboard?.getLayoutMap().catch(() => {})) ?? layout);
  addEventListener("focus", askForLayout);
  await askForLayout();
}

function isForBrowser(event, controlLetters) {
  // Windows reports AltGr as Ctrl and Alt.
  if (event.getModifierState("AltGraph")) return false;
  // The window must know that these are down before it hears the letter.
  if (event.key === "Control" || event.key === "Meta") return false;
  if (event.ctrlKey || event.metaKey) {
    const letter = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code.match(/^Key(.)$/)?.[1];
    // A text box needs select all, copy and cut. Pasting comes as an event of its own.
    return event.altKey || !letter || !(controlLetters + "ACX").includes(letter);
  }
  const isFunctionKey = /^F\d+$/.test(event.key) && event.key !== "F3";
  // Tab opens the menu, so Shift+Tab is the keyboard's way out of the page.
  const leavesPage = event.key === "Tab" && event.shiftKey;
  return event.altKey || isFunctionKey || leavesPage || event.key.startsWith("Browser");
}

/** Whether the key that last went down typed its own symbol, or that as a capital. */
export function isLastKeyPlain() {
  return isPlain;
}

export function symbolAt(code) {
  return layout.get(code);
}
