// Draws a character that the viewer's own typeface lacks, with the device's fonts.

import { element } from "./dom.js";

/** @type {CanvasRenderingContext2D | null | undefined} */
let context;

/** @param {string} cluster @param {boolean} isBold @param {number} pixels @param {number} offset */
export function drawGlyph(cluster, isBold, pixels, offset) {
  context ??= element("canvas").getContext("2d", { willReadFrequently: true });
  if (!context) return undefined;
  const font = `${isBold ? 700 : 450} ${pixels}px system-ui, sans-serif`;
  context.font = font;
  const box = context.measureText(cluster);
  const [left, top] = [-Math.ceil(box.actualBoundingBoxLeft) - 1, -Math.ceil(box.actualBoundingBoxAscent) - 1];
  // A pile of combining marks could be any size.
  const side = (/** @type {number} */ wanted) => Math.min(Math.max(Math.ceil(wanted) + 2, 1), Math.ceil(4 * pixels) + 4);
  const [width, height] = [side(box.actualBoundingBoxRight - left), side(box.actualBoundingBoxDescent - top)];
  // Resizing clears the canvas, and forgets the font.
  Object.assign(context.canvas, { width, height });
  Object.assign(context, { font, fillStyle: "#fff" });
  context.fillText(cluster, offset - left, -top);
  return { width, rgba: new Uint8Array(context.getImageData(0, 0, width, height).data.buffer), left, top, advance: box.width };
}
