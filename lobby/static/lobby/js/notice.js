// The messages at the top of a page.

import "./focus.js";
import "./guard.js";
import { byId } from "./page.js";

const SHOWN_FOR = 5000;
const refusal = byId("refusal");
let timer;

export function refuse(message) {
  // The banner already gives the details of a mute, so its refusal is brief and does not cover them.
  const mute = [...(byId("banner")?.children ?? [])].find((it) => it.textContent === message);
  refusal.textContent = mute?.dataset.muted ?? message;
  refusal.hidden = false;
  clearTimeout(timer);
  timer = setTimeout(dismiss, SHOWN_FOR);
}

export function dismiss() {
  refusal.hidden = true;
}

export function showOffline(isOffline) {
  byId("offline").hidden = !isOffline;
}

document.addEventListener("parlour:guarded", () => refuse(refusal.dataset.guarded));

if (!refusal.hidden) timer = setTimeout(dismiss, 2 * SHOWN_FOR);
