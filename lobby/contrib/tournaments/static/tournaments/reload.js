// @ts-check
// Reloads a page when something that it shows outside its live parts has changed, such as its title, the
// private link or the projector's code. The server sends a checksum of those things as a live part.

import { byId } from "../lobby/js/page.js";

const frame = /** @type {HTMLElement} */ (byId("event-frame"));
const checksum = () => frame.firstElementChild?.getAttribute("data-checksum");
const shown = checksum();

frame.addEventListener("parlour:patched", () => {
  // Not `reload()`, which would send a refused form again.
  if (checksum() !== shown) location.replace(location.pathname + location.search);
});
