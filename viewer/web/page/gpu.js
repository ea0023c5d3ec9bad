// Opens WebGPU, or else WebGL 2.

import { element } from "./dom.js";
import { open_gpu } from "./viewer_module.js";

/** @typedef {"webgpu" | "webgl"} Backend */

const NAMES = { webgpu: "WebGPU", webgl: "WebGL 2" };

/**
 * Gives the viewer a new canvas on the first back end that works. The error is a sentence for the user.
 * @param {import('./viewer_module.js').Viewer} viewer @param {Backend[]} backends
 */
export async function attach(viewer, backends) {
  for (const backend of backends) {
    // `navigator.gpu` can be there and have no adapter.
    if (backend === "webgpu" && !(await adapter())) continue;
    const canvas = element("canvas");
    try {
      viewer.attach(await open_gpu(canvas, backend === "webgpu"), matchMedia("(pointer: coarse)").matches);
      return { canvas, backend };
    } catch (error) {
      if (isPanic(error)) throw error;
      console.warn(`${NAMES[backend]} cannot be used:`, error);
    }
  }
  const tried = backends.map((backend) => NAMES[backend]).join(" or ");
  throw new NoGpu(`this browser has no working ${tried} to draw the match with; turn on its hardware acceleration, or try another`);
}

export class NoGpu extends Error {}

function adapter() {
  const { gpu } = /** @type {{gpu?: {requestAdapter(): Promise<object | null>}}} */ (navigator);
  return gpu?.requestAdapter().catch(() => null);
}

/** @param {unknown} error */
export function isPanic(error) {
  return error instanceof WebAssembly.RuntimeError || (error instanceof Error && error.message.startsWith("panicked"));
}
