// @ts-check
// Asking the engine. It is done beside the board's queue of changes, so that stepping never waits for it.

import { refuse } from "../lobby/js/notice.js";
import { byId, root } from "../lobby/js/page.js";
import { patchParts } from "../lobby/js/patch.js";
import { post } from "./requests.js";

/** In milliseconds: how long a position must stay before the engine is asked, and the wait after a failure. */
const SEARCH_AFTER = 200;
const RETRY_AFTER = 8000;

const page = /** @type {HTMLElement} */ (root.querySelector(".analysis"));
/** It counts the changes of position. An answer about an earlier position is dropped. */
let generation = 0;
let running = Promise.resolve();
/** @type {number | undefined} */
let timer;

export function stopSearching() {
  generation += 1;
  clearTimeout(timer);
  byId("longer")?.removeAttribute("aria-disabled");
}

/** Ask for the lines of the position shown, if the page is waiting for them. */
export function searchSoon(delay = SEARCH_AFTER) {
  clearTimeout(timer);
  if (page.querySelector("[data-searching]")) timer = setTimeout(start, delay, {});
}

/** @param {HTMLButtonElement} button */
export function thinkLonger(button) {
  if (button.hasAttribute("aria-disabled")) return;
  button.setAttribute("aria-disabled", "true");
  start({ effort: button.value });
}

/** @param {Record<string, string>} fields */
function start(fields) {
  const askedAt = generation;
  running = running.then(() => search(fields, () => generation === askedAt));
}

/**
 * @param {Record<string, string>} fields
 * @param {() => boolean} isWanted
 */
async function search(fields, isWanted) {
  const form = /** @type {HTMLFormElement} */ (byId("move"));
  while (isWanted()) {
    const answer = await post(form, { do: "search", comment: "", ...fields }).catch(() => ({}));
    if (!isWanted()) return;
    if (!answer.parts) {
      refuse(answer.refusal ?? page.dataset.failed);
      byId("longer")?.removeAttribute("aria-disabled");
      searchSoon(RETRY_AFTER);
      return;
    }
    patchParts(answer.parts);
    if (answer.is_complete) return;
  }
}
