// @ts-check
// Loads the page again when it is out of date as a whole: its visitor has changed, or their ban has ended.

import { root } from "./page.js";

/** A page that is always out of date must not reload in a loop: so many times in so many milliseconds. */
const MOST_RELOADS = 3;
const WITHIN = 30_000;
const CHECK_BAN_EVERY = 4000;

/** Load the page with a GET, since `location.reload` would send its form again. */
export function reload() {
  const key = `parlour-reloaded:${location.pathname}`;
  /** @type {number[]} */
  const times = JSON.parse(sessionStorage.getItem(key) ?? "[]");
  const recent = times.filter((at) => Date.now() - at < WITHIN);
  if (recent.length >= MOST_RELOADS) return;
  sessionStorage.setItem(key, JSON.stringify([...recent, Date.now()]));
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
