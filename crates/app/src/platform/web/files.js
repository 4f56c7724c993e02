// Files into the page and out of it. An upload is `{ path, file }`, and never leaves the browser.

/** Calls `callback` with a promise of the uploads. */
export function whenDropped(callback) {
  const holdsFiles = (transfer) => transfer.types.includes("Files");
  addEventListener("dragover", (event) => holdsFiles(event.dataTransfer) && event.preventDefault());
  const take = (event, transfer) => {
    if (!holdsFiles(transfer)) return;
    // The browser would leave the page for the file.
    event.preventDefault();
    // The items last only as long as the event.
    const items = [...transfer.items].filter((item) => item.kind === "file");
    callback(Promise.all(items.map(uploadsOfItem)).then((lists) => lists.flat()));
  };
  addEventListener("drop", (event) => take(event, event.dataTransfer));
  addEventListener("paste", (event) => take(event, event.clipboardData));
}

function uploadsOfItem(item) {
  const entry = item.webkitGetAsEntry();
  if (entry?.isDirectory) return uploadsOfEntry(entry);
  const file = item.getAsFile();
  return [{ path: file.name, file }];
}

async function uploadsOfEntry(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = entry.createReader();
  const uploads = [];
  // A folder is listed in batches, until an empty one.
  for (;;) {
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return uploads.flat();
    uploads.push(...(await Promise.all(batch.map(uploadsOfEntry))));
  }
}

/** The uploads that the user picks; none if they cancel. Several files may be picked, as a model may need its images. */
export function pick(isFolder) {
  const input = document.createElement("input");
  input.type = "file";
  input.multiple = true;
  input.webkitdirectory = isFolder;
  return new Promise((resolve) => {
    input.oncancel = () => resolve([]);
    input.onchange = () => resolve([...input.files].map((file) => ({ path: file.webkitRelativePath || file.name, file })));
    // Unlike `click`, this throws if the browser refuses.
    input.showPicker();
  });
}

export function download(name, bytes) {
  const link = document.createElement("a");
  link.download = name;
  // A type would have some browsers add its extension to the name.
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
