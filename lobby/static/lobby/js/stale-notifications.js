// @ts-check
// Closes the notifications that are out of date, such as one for a turn that was played on another device.

import { byId } from "./page.js";

/** Holds the paths of the other games that wait for the player. */
const waiting = byId("waiting_games");

async function closeStaleNotifications() {
  if (!waiting || document.hidden) return;
  const worker = new URL(waiting.getAttribute("data-worker") ?? "", location.href).href;
  const registration = await navigator.serviceWorker?.getRegistration(worker);
  // A host site may have a service worker of its own, whose notifications are not ours to close.
  if (registration?.active?.scriptURL !== worker || !registration.getNotifications) return;
  const awaited = new Set(waiting.textContent.split(" "));
  // They are listed from the oldest. Safari ignores `tag`, so it may have several for one game.
  for (const notification of (await registration.getNotifications()).reverse()) {
    const { url, isResult } = notification.data;
    const path = new URL(url).pathname;
    const isCurrent = awaited.delete(path) || isResult;
    if (!isCurrent || path === location.pathname) notification.close();
  }
}

if (waiting) {
  waiting.addEventListener("parlour:patched", closeStaleNotifications);
  document.addEventListener("visibilitychange", closeStaleNotifications);
  closeStaleNotifications();
}
