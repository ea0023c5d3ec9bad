// Hands the page's pointer, touch and keyboard events to the viewer.

import { element } from "./dom.js";

/** @typedef {import('./viewer_module.js').Viewer} Viewer */
/** @typedef {(give: (viewer: Viewer) => void, isUrgent?: boolean) => void} Give An urgent event is acted on at once. */

const POINTER_EVENTS = /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel", "pointerleave"]);

/** @param {HTMLElement} surface What holds the canvas. @param {Give} give */
export function listen(surface, give) {
  for (const kind of POINTER_EVENTS) {
    surface.addEventListener(kind, (event) => {
      if (kind === "pointerdown") surface.setPointerCapture(event.pointerId);
      const { left, top } = surface.getBoundingClientRect();
      const [x, y] = [event.clientX - left, event.clientY - top];
      // Full screen, sharing and a phone's keyboard are allowed only while a tap is being handled.
      give((viewer) => {
        setModifiers(viewer, event);
        if (event.pointerType === "touch") viewer.touch(kind, x, y, event.pointerId);
        else viewer.mouse(kind, x, y, event.button);
      }, kind === "pointerup");
    });
  }
  surface.addEventListener("contextmenu", (event) => event.preventDefault());
  surface.addEventListener(
    "wheel",
    (event) => {
      // In another site's page the wheel scrolls that page, until the viewer has been clicked.
      if (window.parent !== window && !document.hasFocus()) return;
      event.preventDefault();
      give((viewer) => {
        setModifiers(viewer, event);
        viewer.wheel(event.deltaX, event.deltaY, event.deltaMode !== WheelEvent.DOM_DELTA_PIXEL);
      });
    },
    { passive: false },
  );
  return listenToKeys(surface, give);
}

/**
 * A canvas cannot raise a phone's keyboard or take composed text, so an unseen field stands in while one of
 * the viewer's has the keyboard.
 * @param {HTMLElement} surface @param {Give} give
 * @returns {(top: number | undefined) => void} Takes where the viewer's field is, if one has the keyboard.
 */
function listenToKeys(surface, give) {
  const field = element("input", { className: "typing", tabIndex: -1, autocomplete: "off", autocapitalize: "off", spellcheck: false, ariaLabel: "Text" });
  surface.after(field);
  let [typed, isTyping] = ["", false];
  const isOurs = (/** @type {Event} */ { target }) => target === field || target === surface || target === document.body;

  for (const kind of /** @type {const} */ (["keydown", "keyup"])) {
    addEventListener(kind, (event) => {
      // Tab is left to the page, so that the keyboard is never trapped in the picture.
      if (!isOurs(event) || event.key === "Tab" || event.isComposing || event.key === "Unidentified") return;
      const isText = [...event.key].length === 1 && !event.metaKey && (!event.ctrlKey || event.altKey);
      give((viewer) => {
        setModifiers(viewer, event);
        const isBound = viewer.key(event.key, event.code, kind === "keydown", event.repeat);
        if (kind === "keyup") return;
        if (isText) viewer.text(event.key);
        if (isTyping ? isText || !(event.ctrlKey || event.metaKey) : isBound) event.preventDefault();
        field.value = typed = "";
      });
    });
  }
  // A phone's keyboard rewrites the word as it goes, and names no keys.
  field.addEventListener("input", () => {
    const [before, after] = [[...typed], [...field.value]];
    let same = 0;
    while (same < before.length && before[same] === after[same]) same++;
    typed = field.value;
    give((viewer) => {
      before.slice(same).forEach(() => [true, false].forEach((isDown) => viewer.key("Backspace", "", isDown, false)));
      viewer.text(after.slice(same).join(""));
    });
  });
  addEventListener("paste", (event) => {
    if (!isOurs(event)) return;
    event.preventDefault();
    give((viewer) => viewer.paste(event.clipboardData?.getData("text/plain") ?? ""));
  });
  for (const kind of ["copy", "cut"]) {
    field.addEventListener(kind, () => give((viewer) => viewer.copy(kind === "cut"), true));
  }
  // Or the tap that asked for the keyboard would take the focus back.
  surface.addEventListener("mousedown", (event) => isTyping && event.preventDefault());

  return (top) => {
    if (isTyping === (top !== undefined)) return;
    isTyping = !isTyping;
    field.value = typed = "";
    // A phone scrolls the focused field clear of its keyboard.
    field.style.top = `${top ?? 0}px`;
    (isTyping ? field : surface).focus({ preventScroll: !isTyping });
  };
}

/** @param {Viewer} viewer @param {MouseEvent | KeyboardEvent} event */
function setModifiers(viewer, { shiftKey, altKey, ctrlKey, metaKey }) {
  viewer.set_modifiers(shiftKey, altKey, ctrlKey, metaKey);
}
