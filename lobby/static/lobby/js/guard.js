// The tap guard. A control that has just appeared, moved, vanished or changed its meaning is covered for a
// moment, and so is the place where it was, so that a tap meant for the old screen does nothing.
// It watches all of our page: whatever script changes the page needs to call nothing.

import { root } from "./page.js";

/** Long enough to notice a change and hold a tap back, in milliseconds. */
const GUARD_FOR = 800;
/** A board that has shifted is covered for less time than anyone needs to choose a move. */
const GUARD_BOARD_FOR = 350;
/** A shift of fewer pixels leaves a finger on the control that it was aimed at. */
const SHIFT = 10;
const CONTROLS = "button, a[href], summary, input[type=submit], [role=button]";
/** Where a player expects things to change between quick taps. */
const EXEMPT = "#board, [data-unguarded]";
const ARRIVAL_KEY = "parlour-unasked-arrival";

/** The covers go beside it, or each would count as a change. */
const watched = root.contains(document.body) ? document.body : root;
const redefinedAt = new WeakMap();
let seen = measure();
let isPressed = false;

/** Go to a page that the player did not just ask for. All of it is guarded when it appears. */
export function goTo(url, { replace = false } = {}) {
  swapArrival(new URL(url, location.href).pathname);
  if (replace) location.replace(url);
  else location.assign(url);
}

/** Cover the board, when a script has replaced it with another position in the same place. */
export function guardBoard() {
  cover(root.querySelector("#board").getBoundingClientRect());
}

/** Store the path of such a page, and return the one stored before. Storage may be switched off. */
function swapArrival(path) {
  try {
    const before = sessionStorage.getItem(ARRIVAL_KEY);
    sessionStorage.setItem(ARRIVAL_KEY, path);
    return before;
  } catch {
    return null;
  }
}

/** What a control says, and all that it would send. */
function meaningOf(control) {
  const hidden = [...(control.form?.elements ?? [])].filter((field) => field.type === "hidden");
  const target = control.href ?? control.formAction;
  return [control.textContent, control.value, target, ...hidden.map((field) => field.value)].join("\n");
}

function measure() {
  const controls = new Map();
  for (const control of root.querySelectorAll(CONTROLS)) {
    if (control.closest(EXEMPT) || control.checkVisibility?.() === false) continue;
    const box = control.getBoundingClientRect();
    if (box.width) controls.set(control, { box, meaning: meaningOf(control) });
  }
  const board = root.querySelector("#board:not([data-unguarded] *)")?.getBoundingClientRect();
  return { controls, board, scrollY, height: document.documentElement.scrollHeight };
}

function compare() {
  const before = seen;
  seen = measure();
  // The player's own scrolling is no surprise. The browser's, when the page changes its height, is.
  const scrolled = seen.height === before.height ? seen.scrollY - before.scrollY : 0;
  for (const [control, now] of seen.controls) {
    const was = before.controls.get(control);
    const isRedefined = was && was.meaning !== now.meaning;
    if (isRedefined) redefinedAt.set(control, performance.now());
    if (was && !isRedefined && !hasMoved(was.box, now.box, scrolled)) before.controls.delete(control);
    else cover(now.box);
  }
  for (const { box } of before.controls.values()) cover(box);
  if (before.board && seen.board && hasMoved(before.board, seen.board, scrolled)) {
    cover(seen.board, GUARD_BOARD_FOR);
  }
}

function hasMoved(was, now, scrolled) {
  const down = Math.min(Math.abs(now.top - was.top), Math.abs(now.top - was.top + scrolled));
  return Math.max(down, Math.abs(now.left - was.left), Math.abs(now.right - was.right)) >= SHIFT;
}

function cover({ left, top, width, height }, milliseconds = GUARD_FOR) {
  if (top > innerHeight || top + height < 0) return;
  const shield = Object.assign(document.createElement("div"), { className: "tap-guard", onclick: report });
  Object.assign(shield.style, {
    left: `${left}px`,
    top: `${top}px`,
    width: `${width}px`,
    height: `${height}px`,
  });
  watched.parentElement.append(shield);
  // A press that began too early must not end on the control.
  const lift = () => (isPressed ? setTimeout(lift, GUARD_FOR / 4) : shield.remove());
  setTimeout(lift, milliseconds);
}

function report() {
  document.dispatchEvent(new Event("parlour:guarded"));
}

/** The keyboard follows a control wherever it goes, so only a new meaning under the focus holds a key back. */
function guardKey(event) {
  const isFresh = performance.now() - redefinedAt.get(document.activeElement) < GUARD_FOR;
  if (event.detail || event.target !== document.activeElement || !isFresh) return;
  event.preventDefault();
  event.stopPropagation();
  report();
}

new MutationObserver(compare).observe(watched, {
  subtree: true,
  childList: true,
  characterData: true,
  attributes: true,
});
// Layout that the player changed, or that came with the page. A press can come before its scroll event.
for (const type of ["scroll", "resize", "change", "load", "pointerdown"]) {
  addEventListener(type, () => (seen = measure()), { capture: true, passive: true });
}
for (const type of ["pointerdown", "pointerup", "pointercancel", "contextmenu"]) {
  addEventListener(type, () => (isPressed = type === "pointerdown"), true);
}
addEventListener("click", guardKey, true);

if (swapArrival("") === location.pathname) {
  cover(watched === root ? root.getBoundingClientRect() : new DOMRect(0, 0, innerWidth, innerHeight));
}
