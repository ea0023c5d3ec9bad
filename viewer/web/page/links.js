// The address follows what is shown, and Share gives a link to it.

import { copyText, element } from "./dom.js";

/** @typedef {[name: string, value: string][]} Pairs An empty value is the default, and is left out. */

/** Safari allows a hundred changes of address in 30 s. */
const ADDRESS_EVERY_MS = 1000;

let lastChange = -Infinity;
let timer = 0;

/** @param {string} base @param {Pairs} pairs */
function withParameters(base, pairs) {
  const url = new URL(base);
  for (const [name, value] of pairs) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  // These are safe in a query, and a link reads better with them.
  url.search = url.search.replaceAll("%3A", ":").replaceAll("%2C", ",").replaceAll("%2F", "/");
  return url.href;
}

/** @param {Pairs} pairs */
export function setAddress(pairs) {
  const href = withParameters(location.href, pairs);
  if (href !== location.href) history.replaceState(history.state, "", href);
}

/** Sets the address soon. @param {() => Pairs} pairs */
export function followAddress(pairs) {
  timer ||= setTimeout(
    () => {
      [timer, lastChange] = [0, performance.now()];
      setAddress(pairs());
    },
    lastChange + ADDRESS_EVERY_MS - performance.now(),
  );
}

/**
 * Copies a link to this moment, and shows it with the other ways to pass it on.
 * @param {HTMLElement} stage @param {Pairs} shown @param {{t: number, clock: string}} moment
 */
export async function share(stage, shown, { t, clock }) {
  // Quality, sound and the back end are this device's business.
  const source = new URLSearchParams(location.search).get("src") ?? "";
  const linkTo = (/** @type {boolean} */ isTimed) =>
    withParameters(location.origin + location.pathname, [
      ["src", source],
      ...shown.filter(([name]) => isTimed || name !== "paused"),
      ["t", isTimed ? `${Math.round(t) / 1000}s` : ""],
    ]);
  const field = (/** @type {string} */ ariaLabel) => {
    const input = element("input", { readOnly: true, ariaLabel });
    input.onfocus = () => input.select();
    return input;
  };
  const [link, embed] = [field("Link"), field("Embed code")];
  const timed = element("input", { type: "checkbox", checked: true });
  const said = element("p", { role: "status" });
  timed.onchange = () => {
    link.value = linkTo(timed.checked);
    const frame = element("iframe", { src: link.value, width: "960", height: "540", title: document.title });
    frame.setAttribute("allow", "autoplay; fullscreen; screen-wake-lock; clipboard-write; web-share");
    embed.value = frame.outerHTML;
    said.textContent = "";
  };
  timed.onchange(new Event("change"));
  const copy = async (/** @type {HTMLInputElement} */ input) => {
    const wasCopied = await copyText(input.value);
    said.textContent = wasCopied ? `${input.ariaLabel} copied` : "Select the text, and copy it";
  };
  const button = (/** @type {string} */ text, /** @type {() => void} */ onclick) => element("button", { onclick }, text);
  const send = () => navigator.share({ title: document.title, url: link.value }).catch(() => {});
  const dialog = element(
    "dialog",
    { className: "share", ariaLabel: "Share" },
    element("h2", {}, "Share"),
    button("Close", () => dialog.close()),
    link,
    button("Copy link", () => copy(link)),
    embed,
    button("Copy embed", () => copy(embed)),
    element("label", {}, timed, `Start at ${clock}`),
    "share" in navigator ? button("Send…", send) : "",
    said,
  );
  dialog.onclose = () => dialog.remove();
  dialog.onclick = (event) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    const isOutside = event.clientX < left || event.clientX > right || event.clientY < top || event.clientY > bottom;
    // The tap that asked for the dialog is still to send its click.
    if (event.target === dialog && isOutside && performance.now() - openedAt > 500) dialog.close();
  };
  const openedAt = performance.now();
  stage.append(dialog);
  dialog.showModal();
  await copy(link);
}
