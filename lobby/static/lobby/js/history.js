// The move list of a game under way. An earlier position takes the board's place until the player returns.
// Meanwhile the present board is kept off the page and follows the game, so drafts on it survive, and
// returning needs no server.

import { guardBoard } from "./guard.js";
import { editBoard } from "./move.js";
import { showOffline } from "./notice.js";
import { byId } from "./page.js";
import { patchElement, patchParts } from "./patch.js";

const board = byId("board");
const panel = byId("move-list");
const list = byId("moves");
const links = () => [...list.querySelectorAll("a")];
const stepOf = (link) => Number(new URL(link.href).searchParams.get("at"));

/** The step that was last asked for, or undefined for the present. Other answers are ignored. */
let wanted = board.dataset.step ? Number(board.dataset.step) : undefined;
/** Holds the present board's nodes. On a page that opened at an earlier position, the socket fills it. */
const present = document.createElement("div");

export const showsEarlierPosition = () => "step" in board.dataset;

/** Apply a frame's changes to the present board, while an earlier position is shown. */
export function updateHiddenBoard(frame) {
  editBoard(frame, present);
  if (frame.parts?.board) patchElement(present, frame.parts.board);
  if (wanted === undefined) showPresentGuarded();
}

/** Run `replace`, which gives the board new nodes, and keep the focus on the same cell if it was on one. */
function replaceBoard(replace) {
  const focused = board.contains(document.activeElement) ? document.activeElement : undefined;
  replace();
  if (!focused?.value) return;
  board.querySelector(`[value="${CSS.escape(focused.value)}"]`)?.focus({ preventScroll: true });
}

async function show(step) {
  const all = links();
  if (!all.length || step >= stepOf(all.at(-1))) return showPresent();
  const asked = Math.max(step, stepOf(all[0]) - 1);
  wanted = asked;
  const position = await fetch(`?at=${asked}`, { headers: { Accept: "application/json" } })
    .then((response) => response.json())
    .catch(() => showOffline(true));
  if (wanted !== asked) return;
  if (!position?.html) return showPresentGuarded();
  replaceBoard(() => {
    if (!showsEarlierPosition()) present.replaceChildren(...board.childNodes);
    Object.assign(board.dataset, { step: position.step, earlier: position.label });
    patchParts({ board: position.html });
  });
  byId("reader").textContent = position.label;
  markStep();
}

function showPresent() {
  wanted = undefined;
  if (!showsEarlierPosition() || !present.hasChildNodes()) return;
  delete board.dataset.step;
  delete board.dataset.earlier;
  replaceBoard(() => {
    board.replaceChildren(...present.childNodes);
    patchParts({}, [board]);
  });
  byId("reader").textContent = panel.querySelector("#to-present").textContent;
  markStep();
}

/** Return to the present when a finger may be over the board, so that its next tap must not play. */
export function showPresentGuarded() {
  if (showsEarlierPosition()) guardBoard();
  showPresent();
}

/** The list is one tab stop, since a game may have hundreds of moves. Its arrow keys step through them. */
function markStep() {
  for (const link of links()) {
    link.tabIndex = -1;
    link.ariaCurrent = String(stepOf(link)) === board.dataset.step ? "step" : null;
  }
  const shown = showsEarlierPosition()
    ? (list.querySelector("[aria-current]") ?? list.firstElementChild)
    : list.lastElementChild;
  if (!shown) return;
  list.scrollTo(shown.offsetLeft - list.clientWidth / 2, shown.offsetTop - list.clientHeight / 2);
}

function go(steps) {
  const last = links().at(-1);
  if (last) show((wanted ?? stepOf(last)) + steps);
}

panel.addEventListener("click", (event) => {
  const control = event.target.closest("a, [data-go]");
  if (!control || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (control.id === "to-present") {
    showPresent();
    list.focus({ preventScroll: true });
  } else if (control.dataset.go) go(Number(control.dataset.go));
  else show(stepOf(control));
});

panel.addEventListener("keydown", (event) => {
  const steps = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity, Escape: Infinity }[event.key];
  if (!steps || event.altKey || event.metaKey) return;
  event.preventDefault();
  go(steps);
});

/** An earlier position has the same buttons as the present one, but pressing them only returns. */
function returnOnClick(event) {
  if (!showsEarlierPosition()) return;
  event.preventDefault();
  event.stopPropagation();
  showPresentGuarded();
}

board.addEventListener("click", returnOnClick, { capture: true });

list.addEventListener("parlour:patched", () => {
  // A takeback may have removed the position that is shown.
  const last = links().at(-1);
  if (showsEarlierPosition() && (!last || Number(board.dataset.step) >= stepOf(last))) showPresentGuarded();
  markStep();
});

// The address does not follow the steps, so a reload must not bring back the one that it named at first.
if (showsEarlierPosition()) history.replaceState(history.state, "", location.pathname);

markStep();
