// Reads a `move` frame: a kind's edits to its board (lobby/boards.py), and values for the page's patterns.

import { byId } from "./page.js";
import { patchElement } from "./patch.js";

function setAttribute(element, name, value) {
  if (typeof value === "boolean") element.toggleAttribute(name, value);
  else element.setAttribute(name, value);
}

function markCells(grid, marks) {
  const labels = JSON.parse(grid.querySelector("[data-labels]").dataset.labels);
  for (const [name, mark] of Object.entries(marks)) {
    const cell = grid.querySelector(`.row > :is([value="${name}"], [data-cell="${name}"])`);
    const words = (mark?.split(" ") ?? []).map((word) => labels[word]).filter(Boolean);
    const isButton = cell.matches("button");
    setAttribute(cell, "data-mark", mark ?? false);
    setAttribute(cell, "aria-label", mark || isButton ? [name, ...words].join(", ") : false);
    if (isButton) setAttribute(cell, "aria-disabled", mark ? "true" : false);
    else setAttribute(cell, "role", mark ? "img" : false);
  }
}

/** Returns the parts of the page that it changed. */
export function editBoard({ marks, set, fill, remove }, board = byId("board")) {
  const all = (selector) => board.querySelectorAll(selector);
  for (const [selector, html] of Object.entries(fill ?? {})) {
    for (const element of all(selector)) patchElement(element, html);
  }
  for (const [selector, attributes] of Object.entries(set ?? {})) {
    for (const element of all(selector)) {
      for (const [name, value] of Object.entries(attributes)) setAttribute(element, name, value);
    }
  }
  for (const [selector, cells] of Object.entries(marks ?? {}))
    markCells(board.querySelector(selector), cells);
  for (const selector of remove ?? []) {
    for (const element of all(selector)) element.remove();
  }
  return marks || set || fill || remove ? [board] : [];
}

const escaped = (value) => String(value).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);

/**
 * Fill the page's patterns (`patterns` in lobby/rendering/updates.py) with the values of a `move` frame.
 * Returns the page's title, the HTML of the parts by id, and the HTML of item `number` of the move list.
 */
export function fillPatterns({ names, title, parts, clocks, item }, { values, acting }, number) {
  const named = { number, ...Object.fromEntries(names.map((name, index) => [name, values[index]])) };
  const fill = (pattern, write = escaped) => pattern.replace(/\{(\w+)\}/g, (_, name) => write(named[name]));
  const chosen = clocks.map((pair, seat) => [`clock_${seat}`, pair[Number(acting.includes(seat))]]);
  const filled = [...Object.entries(parts), ...chosen].map(([id, pattern]) => [id, fill(pattern)]);
  return { title: fill(title, String), parts: Object.fromEntries(filled), item: fill(item) };
}
