// Fetches the program, showing how far that is, and starts it.

const progress = document.getElementById("progress");
const words = document.getElementById("words");

/** The same bytes, as WebAssembly whatever type the host gave them. */
function withProgress(response) {
  const counter = new TransformStream({
    transform(chunk, output) {
      progress.value += chunk.length;
      words.textContent = `Loading: ${Math.floor(progress.position * 100)}%`;
      output.enqueue(chunk);
    },
    flush() {
      words.textContent = "Starting";
    },
  });
  return new Response(response.body.pipeThrough(counter), { headers: { "Content-Type": "application/wasm" } });
}

try {
  words.textContent = "Loading";
  const program = new URL("arena_bg.wasm", import.meta.url);
  const [{ default: start }, response] = await Promise.all([import("./arena.js"), fetch(program)]);
  if (!response.ok) throw new Error(`${program}: the host answers ${response.status}`);
  await start({ module_or_path: withProgress(response) });
} catch (error) {
  const isTooOld = !globalThis.WebAssembly || error instanceof WebAssembly.CompileError;
  const advice = isTooOld ? "It needs a browser of 2023 or later, with WebAssembly turned on." : "Try loading it again.";
  words.textContent = `MD3 Arena could not be loaded: ${error.message}\n${advice}`;
  document.body.dataset.state = "stopped";
}
