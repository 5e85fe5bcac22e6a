// Loads the page again when it is out of date as a whole: its visitor has changed, or their ban has ended.

import { root } from "./page.js";

/** Milliseconds. A page that is out of date again at once must not reload in a loop. */
const MIN_INTERVAL = 3000;
const CHECK_BAN_EVERY = 4000;

/** Load the page with a GET, since `location.reload` would send its form again. */
export function reload() {
  const key = `parlour-reloaded:${location.pathname}`;
  if (Date.now() - Number(sessionStorage.getItem(key)) < MIN_INTERVAL) return;
  sessionStorage.setItem(key, Date.now());
  location.replace(location.pathname + location.search);
}

/** A banned visitor may not open a socket, so their page asks whether the ban has been lifted or has run out. */
async function checkBan() {
  if (document.hidden || !root.querySelector('[data-closed="banned"]')) return;
  const response = await fetch("", { method: "HEAD" }).catch(() => null);
  const isAnswered = response && response.status !== 429 && response.status < 500;
  if (isAnswered && response.headers.get("Parlour-Refusal") !== "banned") reload();
}

setInterval(checkBan, CHECK_BAN_EVERY);
