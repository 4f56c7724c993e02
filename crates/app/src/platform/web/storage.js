// The program's own files are in `localStorage`, which can still be written as the page closes.
// Uploads are too large for that, and are in IndexedDB.

const MAX_KEPT_BYTES = 128 * 2 ** 20;

/** Calls `callback(path, text, modified)` for each file in `folder`, and again whenever another tab changes one. */
export function followState(folder, callback) {
  const report = (path, stored) => {
    if (!path?.startsWith(`${folder}/`)) return;
    const { text, modified = 0 } = JSON.parse(stored) ?? {};
    callback(path, text, modified);
  };
  addEventListener("storage", (event) => report(event.key, event.newValue));
  try {
    for (const [path, stored] of Object.entries(localStorage)) report(path, stored);
  } catch (error) {
    // The user has forbidden storage. Saving to it says so.
    console.warn(error);
  }
}

export function keepState(path, text) {
  localStorage.setItem(path, JSON.stringify({ text, modified: Date.now() }));
}

export function forgetState(path) {
  try {
    localStorage.removeItem(path);
  } catch (error) {
    console.warn(error);
  }
}

function outcomeOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function openDrops(mode) {
  const request = indexedDB.open("md3-arena", 1);
  request.onupgradeneeded = () => request.result.createObjectStore("drops", { keyPath: "name" });
  return (await outcomeOf(request)).transaction("drops", mode).objectStore("drops");
}

const newestFirst = (a, b) => b.time - a.time;

export async function keepUploads(name, uploads) {
  try {
    const bytes = uploads.reduce((sum, { file }) => sum + file.size, 0);
    // A file from the disk is only a reference, which breaks when that is saved again.
    const copyOf = async ({ path, file }) => {
      return { path, file: new File([await file.arrayBuffer()], file.name, { lastModified: file.lastModified }) };
    };
    const copies = bytes <= MAX_KEPT_BYTES && (await Promise.all(uploads.map(copyOf)));
    const drops = await openDrops("readwrite");
    if (copies) drops.put({ name, time: Date.now(), bytes, uploads: copies });
    else drops.delete(name);

    let kept = 0;
    for (const drop of (await outcomeOf(drops.getAll())).sort(newestFirst)) {
      kept += drop.bytes;
      if (kept > MAX_KEPT_BYTES) drops.delete(drop.name);
    }
  } catch (error) {
    // The user still has the files, and can drop them again.
    console.warn(error);
  }
}

/** The uploads of each drop that was kept, the oldest first. */
export async function keptUploads() {
  try {
    const drops = await outcomeOf((await openDrops("readonly")).getAll());
    return drops.sort(newestFirst).reverse().map((drop) => drop.uploads);
  } catch (error) {
    console.warn(error);
    return [];
  }
}
