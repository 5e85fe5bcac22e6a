// A salvo: choosing cells marks them, and Fire sends them as one move.

import { byId, root } from "../lobby/js/page.js";

// Kept with the page's entry in the history, which a reload does not lose.
let aims = history.state?.aims ?? [];

function draw() {
  // An earlier position has no salvo, and the present one comes back with its marks.
  if (root.querySelector("#board[data-earlier]")) return;
  const waters = root.querySelector("[data-salvo]");
  for (const cell of root.querySelectorAll("#seas [aria-pressed]")) {
    if (!waters || cell.dataset.mark) cell.removeAttribute("aria-pressed");
  }
  const fire = byId("fire");
  if (!waters) {
    aims = [];
    fire?.setAttribute("aria-disabled", "true");
    fire?.setAttribute("value", "");
    fire?.querySelector("[data-aims]").replaceChildren();
    return;
  }
  const due = Number(waters.dataset.salvo);
  const open = [...waters.querySelectorAll(".row > button:not([data-mark])")];
  aims = aims.filter((name) => open.some((cell) => cell.value === name)).slice(-due);
  for (const cell of open) cell.setAttribute("aria-pressed", aims.includes(cell.value));
  fire.value = aims.join(" ");
  fire.querySelector("[data-aims]").textContent = `${aims.length}/${due}`;
  if (aims.length === due) fire.removeAttribute("aria-disabled");
  else fire.setAttribute("aria-disabled", "true");
}

root.addEventListener("click", (event) => {
  if (event.target.closest("#fire[aria-disabled]")) event.preventDefault();
  const cell = event.target.closest("[data-salvo] .row > button");
  if (!cell) return;
  event.preventDefault();
  // One too many takes the place of the oldest.
  aims = aims.includes(cell.value) ? aims.filter((name) => name !== cell.value) : [...aims, cell.value];
  draw();
  history.replaceState({ aims }, "");
}, { capture: true });

// An update knows nothing of the marks, and wipes them.
document.addEventListener("parlour:patched", draw);
draw();
