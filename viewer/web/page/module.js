// The viewer's WebAssembly. It is compiled once, for the page and for the worker that follows the source.

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/** @param {(share: number) => void} [onProgress] Told how much has come, from 0 to 1. */
export function viewerModule(onProgress) {
  return (compiled ??= compile(onProgress));
}

/** Compiles while it downloads. @param {(share: number) => void} [onProgress] */
async function compile(onProgress) {
  const response = await fetch(new URL("./viewer_module_bg.wasm", import.meta.url));
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  // Progress goes by the unpacked length, which the response does not give.
  let loaded = 0;
  const write = (/** @type {Uint8Array} */ part) => onProgress?.((loaded += part.length) / Number("./viewer_module_bg.wasm#length"));
  const counted = response.clone().body?.pipeTo(new WritableStream({ write }));
  // Some hosts do not know the type. A browser keeps the compiled code only of the response as it came.
  const headers = { "content-type": "application/wasm" };
  const isTyped = response.headers.get("content-type") === headers["content-type"];
  const [module] = await Promise.all([WebAssembly.compileStreaming(isTyped ? response : new Response(response.body, { headers })), counted]);
  return module;
}
