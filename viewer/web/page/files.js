// Files that are dropped on the page or chosen in a dialog. They are only listed here, and never uploaded.

import { element } from "./dom.js";

/** @typedef {import('./worker_side.js').Chosen} Chosen */

/** A whole match in one-second chunks has about 6,000. */
const MAX_FILES = 20_000;

/**
 * @param {HTMLElement} stage @param {(files: Chosen[]) => void} open @param {(reason: string) => void} refuse
 * @returns {() => void} Opens the dialog.
 */
export function listenForFiles(stage, open, refuse) {
  const take = (/** @type {Chosen[]} */ files) => {
    if (files.length > MAX_FILES) refuse(`that is more than the limit of ${MAX_FILES} files; choose one match's folder`);
    else if (files.length === 0) refuse("there are no files in that; drop a replay, or a provider's files or folder");
    else open(files);
  };
  const picker = element("input", { type: "file", multiple: true });
  /** @type {HTMLInputElement[]} */
  const inputs = [...document.querySelectorAll("input")].filter(({ type }) => type === "file");
  for (const input of inputs.concat(picker)) {
    input.addEventListener("change", () => {
      if (!input.files?.length) return;
      take([...input.files].map((file) => ({ path: file.webkitRelativePath || file.name, file })));
      input.value = "";
    });
  }
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    stage.classList.add("is-dropping");
  });
  addEventListener("dragleave", () => stage.classList.remove("is-dropping"));
  addEventListener("drop", async (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    stage.classList.remove("is-dropping");
    // The items are gone once this handler has waited for anything.
    const dropped = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
    /** @type {Chosen[]} */
    const files = [];
    try {
      for (const each of dropped) if (each) await collect(each, files);
    } catch (error) {
      return refuse(`those files cannot be read (${error instanceof Error ? error.message : error})`);
    }
    take(files);
  });
  return () => picker.click();
}

/** @param {FileSystemEntry | File} entry @param {Chosen[]} files */
async function collect(entry, files) {
  if (entry instanceof File) {
    files.push({ path: entry.name, file: entry });
  } else if (entry.isFile) {
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    files.push({ path: entry.fullPath.slice(1), file });
  } else {
    // A folder is listed a hundred entries at a time.
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    while (files.length <= MAX_FILES) {
      const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
      if (entries.length === 0) break;
      for (const inner of entries) await collect(inner, files);
    }
  }
}
