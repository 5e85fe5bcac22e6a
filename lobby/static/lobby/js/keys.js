// The keyboard. A grid is one tab stop with arrow keys inside, and a button with data-key has a shortcut.

export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const cellsOf = (grid) => [...grid.querySelectorAll(".row > button")];

function makeTabStop(grid, stop) {
  const cells = cellsOf(grid);
  const size = Math.sqrt(cells.length);
  stop ??= cells.find((cell) => cell.getAttribute("tabindex") === "0") ?? cells[(size >> 1) * (size + 1)];
  for (const cell of cells) cell.tabIndex = cell === stop ? 0 : -1;
}

function prepareGrids() {
  for (const grid of document.querySelectorAll("[data-grid]")) makeTabStop(grid);
}

function step(grid, cell, [dx, dy]) {
  const cells = cellsOf(grid);
  const size = Math.sqrt(cells.length);
  const within = (number) => Math.max(0, Math.min(size - 1, number));
  const index = cells.indexOf(cell);
  cells[within(Math.floor(index / size) + dy) * size + within((index % size) + dx)].focus();
}

const gridOf = (element) => (element.matches?.(".row > button") ? element.closest("[data-grid]") : null);

document.addEventListener("focusin", ({ target }) => gridOf(target) && makeTabStop(gridOf(target), target));

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches("input, textarea, select")) return;
  if (gridOf(target) && key in ARROWS) {
    event.preventDefault();
    step(gridOf(target), target, ARROWS[key]);
  } else if (key && !event.repeat) {
    document.querySelector(`[data-key="${CSS.escape(key.toLowerCase())}"]`)?.click();
  }
});

document.addEventListener("parlour:patched", prepareGrids);
prepareGrids();
