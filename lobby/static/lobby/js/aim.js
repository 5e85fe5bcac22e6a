// On a board whose cells are smaller than a fingertip, the first tap aims and the second one plays.

import { byId } from "./page.js";
import { isTicked } from "./preferences.js";

const FINGERTIP = 30;
const LARGE = 15;
const board = byId("board");
const cellsOf = (grid) => grid.querySelectorAll(".row > button");
let aimed;
let isTouch = false;

function draw() {
  for (const cell of board.querySelectorAll("[data-aimed], [data-in-line]")) {
    cell.removeAttribute("data-aimed");
    cell.removeAttribute("data-in-line");
  }
  if (!aimed?.matches("#board [data-playing] button:not([aria-disabled])")) aimed = undefined;
  board.dataset.aim = aimed?.value ?? "";
  if (!aimed) return;
  aimed.setAttribute("data-aimed", "");
  const [, column, row] = aimed.value.match(/(\D+)(\d+)/);
  for (const cell of cellsOf(aimed.closest("[data-grid]"))) {
    cell.toggleAttribute("data-in-line", cell.value.startsWith(column) || cell.value.slice(1) === row);
  }
}

board.addEventListener("pointerdown", ({ pointerType }) => (isTouch = pointerType === "touch"));

board.addEventListener("click", (event) => {
  const cell = event.target.closest("[data-playing] .row > button[form=move]:not([aria-disabled])");
  // A screen reader's activation comes with no press of its own, and needs no second one.
  const wasTapped = isTouch && event.detail > 0;
  isTouch = false;
  // A kind's script has taken the tap for a draft, such as a fleet or a salvo, which has its own button to confirm.
  if (!cell || event.defaultPrevented) return;
  const isSmall = cell.offsetWidth < FINGERTIP || cell.parentElement.children.length >= LARGE;
  const needsAim = wasTapped && isSmall && !isTicked("one-tap") && cell !== aimed;
  aimed = needsAim ? cell : undefined;
  if (needsAim) {
    event.preventDefault();
    event.stopPropagation();
  }
  draw();
});

document.addEventListener("parlour:patched", draw);
