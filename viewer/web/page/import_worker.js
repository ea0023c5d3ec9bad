// Makes a match on this device: from the user's files, which are read in place, or with the simulator.

import init, { LocalMatch } from "./import_module.js";
import { send, sendReady, serve, tooLarge } from "./worker_side.js";

/** @type {LocalMatch | undefined} */
let match;
/** @type {import('./worker_side.js').Chosen[]} */
let files = [];

const chosen = {
  send,
  /** @param {number} index @param {number} offset @param {number} length */
  read: (index, offset, length) =>
    new Uint8Array(new FileReaderSync().readAsArrayBuffer(files[index].file.slice(offset, offset + length))),
};

/** An asset is one of the files that came with the match. @param {string} uri @param {number} maxBytes */
async function fetchAsset(uri, maxBytes) {
  const wanted = decodeURIComponent(new URL(uri, "chosen:/").href.replace(/^chosen:/, ""));
  const found = files.find(({ path }) => `/${path}`.endsWith(wanted));
  if (!found) throw new Error("it is not among the files that were opened");
  if (found.file.size > maxBytes) throw tooLarge(maxBytes);
  return new Uint8Array(await found.file.arrayBuffer());
}

serve(async ({ open }) => {
  if (open) await init({ module_or_path: new URL("./import_module_bg.wasm", import.meta.url) });
  if (open && "seed" in open) match = LocalMatch.simulated(open.seed);
  if (open && "files" in open) {
    files = open.files;
    const lengths = Float64Array.from(files, ({ file }) => file.size);
    match = LocalMatch.from_files(chosen, files.map(({ path }) => path), lengths, open.flags);
  }
  if (match) sendReady(match);
}, fetchAsset);
