// @ts-check
// A rematch offer lapses when the browser that made it closes its last tab on the game, since nothing would
// take its player to the new game. The tabs of one game tell each other when they open and close.

import { byId, root } from "./page.js";

const channel = new BroadcastChannel(`parlour-tabs:${location.pathname}`);
const thisTab = crypto.getRandomValues(new Uint32Array(2)).join("-");
/** @type {Set<string>} */
const otherTabs = new Set();
let isOfferedHere = false;

/** @param {boolean} isOpen */
function announce(isOpen) {
  channel.postMessage({ tab: thisTab, isOpen, hasOffered: isOfferedHere });
}

/** Record that the player has offered a rematch in this browser, and not on another device. */
export function noteRematchOffer() {
  isOfferedHere = true;
  announce(true);
}

channel.addEventListener("message", ({ data: { tab, isOpen, hasOffered } }) => {
  isOfferedHere ||= hasOffered;
  if (!isOpen) otherTabs.delete(tab);
  else if (!otherTabs.has(tab)) {
    otherTabs.add(tab);
    announce(true);
  }
});

addEventListener("pagehide", () => {
  announce(false);
  if (!isOfferedHere || otherTabs.size || !root.querySelector("[data-lapses]")) return;
  const form = /** @type {HTMLFormElement} */ (byId("act"));
  const fields = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, `${value}`]));
  fields.set("action", "leave");
  navigator.sendBeacon(form.getAttribute("action") ?? "", fields);
});

announce(true);
