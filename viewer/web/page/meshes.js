// The footballer's finer meshes, which wait until the first picture is up.

const FINER = [new URL("./middle.mesh", import.meta.url), new URL("./near.mesh", import.meta.url)];
/** Only for a face that fills a large screen. */
const FINEST = new URL("./portrait.mesh", import.meta.url);

/**
 * Hands over each in turn. If one does not come, the coarser ones stand in.
 * @param {(file: Uint8Array) => void} take
 */
export async function fetchMeshes(take) {
  for (const url of matchMedia("(pointer: coarse)").matches ? FINER : [...FINER, FINEST]) {
    const file = await fetch(url, { priority: "low" }).then((response) => response.arrayBuffer()).catch(() => undefined);
    if (file) take(new Uint8Array(file));
  }
}
