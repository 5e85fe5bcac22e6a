// Stepping through a finished game. The server draws each step, and the address always names the one shown.

import { ARROWS } from "./keys.js";
import { showOffline } from "./notice.js";
import { byId, onKeydown, root } from "./page.js";
import { patchParts } from "./patch.js";

const ASK_AGAIN_AFTER = 700;
/** A slow answer means a busy site or an overdrawn network, so the pause grows by this many times its wait. */
const BACK_OFF = 4;
const LONGEST_PAUSE = 5000;
const slider = byId("slider");
const drawn = new Map();
/** Undefined until the viewer has stepped: the review then chooses where to look. */
let wanted = new URLSearchParams(location.search).has("move") ? Number(slider.value) : undefined;
let isAsking = false;
let timer;

/** Whether the same step may soon look different: its review is not complete, or the game goes on. */
const isUnsettled = () => Boolean(root.querySelector("[data-unsettled]"));

function go(step) {
  slider.value = wanted = Math.max(0, Math.min(Number(slider.max), step));
  // At the end of a game that goes on, follow it.
  if (wanted === Number(slider.max) && root.querySelector(".watching [data-unsettled]")) wanted = undefined;
  show();
}

/** One request at a time, for whichever step is wanted by then, so a held key cannot queue up work. */
async function show() {
  if (isAsking) return;
  isAsking = true;
  clearTimeout(timer);
  const asked = wanted;
  const query = asked === undefined ? "" : `?move=${asked}`;
  const askedAt = performance.now();
  let failed = false;
  try {
    const ask = async () => (await fetch(location.pathname + query, { headers: { Accept: "application/json" } })).json();
    const answer = drawn.get(asked) ?? (await ask());
    patchParts(answer.parts);
    if (!isUnsettled()) drawn.set(answer.step, answer);
    slider.value = wanted ?? answer.step;
    showCurrentMove();
  } catch {
    failed = true;
  }
  showOffline(failed);
  isAsking = false;
  if (asked !== wanted) return show();
  const pause = Math.min(LONGEST_PAUSE, ASK_AGAIN_AFTER + BACK_OFF * (performance.now() - askedAt));
  if (failed || isUnsettled()) timer = setTimeout(show, pause);
  // Safari throws once this has been called a hundred times in a few seconds.
  try {
    history.replaceState(null, "", location.pathname + query);
  } catch {}
}

function showCurrentMove() {
  const [list, current] = ["#moves ol", "#moves [aria-current]"].map((it) => root.querySelector(it));
  if (list) list.scrollTop = current ? current.offsetTop - list.clientHeight / 2 : 0;
}

slider.addEventListener("input", () => go(Number(slider.value)));

root.addEventListener("click", (event) => {
  const link = event.target.closest("[data-step], [data-by]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.dataset.by ? Number(slider.value) + Number(link.dataset.by) : Number(link.dataset.step));
});

onKeydown((event) => {
  if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input")) return;
  const by = { Home: -Infinity, End: Infinity }[event.key] ?? ARROWS[event.key]?.[0];
  if (!by) return;
  event.preventDefault();
  go(Number(slider.value) + by);
});

showCurrentMove();
if (isUnsettled()) timer = setTimeout(show, ASK_AGAIN_AFTER);
