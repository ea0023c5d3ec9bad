// @ts-check
// Keeps the front page's scores fresh by fetching the page again, so that a static host needs nothing more.

const LIVE_REFRESH_MS = 5000;
const IDLE_REFRESH_MS = 20000;

/**
 * Makes `shown` like `fresh`, replacing as little as it can, so that focus and open panels stay.
 * @param {ChildNode} shown
 * @param {ChildNode} fresh
 */
function update(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  const isSameElement =
    shown instanceof HTMLElement &&
    fresh instanceof HTMLElement &&
    shown.tagName === fresh.tagName &&
    shown.dataset.match === fresh.dataset.match;
  if (!isSameElement) return shown.replaceWith(fresh);
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (value !== null) shown.setAttribute(name, value);
    else if (name !== "open") shown.removeAttribute(name);
  }
  const [old, next] = [[...shown.childNodes], [...fresh.childNodes]];
  next.forEach((child, index) => (index < old.length ? update(old[index], child) : shown.append(child)));
  old.slice(next.length).forEach((child) => child.remove());
}

/**
 * Gives embed code the address at which the reader has this site.
 * @param {Document} page
 */
function completeLinks(page) {
  for (const field of page.querySelectorAll("textarea")) {
    const { link = "", written = "" } = field.dataset;
    field.textContent = field.defaultValue.replace(written, () => new URL(link, location.href).href);
  }
}

/**
 * @param {Document} page
 * @returns {(string | null)[]} each match's state and score, in words
 */
function news(page) {
  return [...page.querySelectorAll("[data-news]")].map((match) => match.getAttribute("data-news"));
}

/** @returns {Promise<void>} */
async function refresh() {
  const response = await fetch(location.href, { cache: "no-cache", signal: AbortSignal.timeout(IDLE_REFRESH_MS) });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const [shown, fresh] = [document.querySelector("main"), page.querySelector(".site main")];
  if (!response.ok || !shown || !fresh) return;
  const known = new Set(news(document));
  const changes = news(page).filter((line) => !known.has(line));
  completeLinks(page);
  update(shown, fresh);
  if (changes.length > 0) document.getElementById("news")?.replaceChildren(changes.join(". "));
}

let timer = 0;

/** @param {number} delayMs */
function refreshAfter(delayMs) {
  clearTimeout(timer);
  if (document.hidden) return;
  timer = window.setTimeout(async () => {
    // The scores shown are the last known, and the next try may get through.
    await refresh().catch(() => {});
    refreshLater();
  }, delayMs);
}

function refreshLater() {
  refreshAfter(document.querySelector(".is-live") ? LIVE_REFRESH_MS : IDLE_REFRESH_MS);
}

completeLinks(document);
refreshLater();
document.addEventListener("visibilitychange", () => refreshAfter(0));
document.addEventListener("focusin", ({ target }) => target instanceof HTMLTextAreaElement && target.select());
