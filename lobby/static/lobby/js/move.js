// Applies a move event, and a kind's edits to its board (lobby/boards.py). It knows no rules.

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

function showStatus({ mood, headline, detail }) {
  const status = byId("status");
  status.querySelector(".status").dataset.mood = mood;
  status.querySelector("h1").textContent = headline;
  if (detail !== undefined) status.querySelector(".headline bdi").textContent = detail;
  document.title = `${mood === "yours" ? "● " : ""}${headline} · ${document.title.split(" · ").at(-1)}`;
  return status;
}

/** A new paragraph each time, so that a screen reader reads the same words again. */
function announce({ number, told, headline, cue = "move" }) {
  const move = Object.assign(document.createElement("span"), { textContent: told });
  const news = Object.assign(document.createElement("p"), { id: `news-${number}-active` });
  move.dataset.lastMove = "";
  news.dataset.cue = cue;
  news.append(move, ` ${headline}`);
  byId("announcer").replaceChildren(news);
  return byId("announcer");
}

function showClock(seat, { to_act: toAct, clocks }) {
  const part = byId(`clock_${seat}`);
  const acts = toAct.includes(seat);
  part.querySelector("[data-to-act]")?.remove();
  if (acts) part.insertAdjacentHTML("afterbegin", "<i data-to-act></i>");
  if (clocks) {
    const clock = part.querySelector(".clock");
    clock.dataset.seconds = clocks[seat].toFixed(2);
    clock.toggleAttribute("data-running", acts);
  }
  return part;
}

function listMove({ number, move }) {
  const list = byId("moves");
  const label = document.createElement("small");
  const link = document.createElement("a");
  label.textContent = `${list.children.length + 1}.`;
  link.setAttribute("href", `?at=${number}`);
  link.append(label, ` ${move}`);
  list.appendChild(document.createElement("li")).append(link);
  return list;
}

/** Everything but the board. Returns the parts of the page that it changed. */
export function showMove(event) {
  if ("turn" in event) {
    for (const field of byId("turn").children) field.value = event.turn;
  }
  if ("can_hint" in event && byId("hint"))
    setAttribute(byId("hint"), "aria-disabled", !event.can_hint && "true");
  return [showStatus(event), announce(event), listMove(event), showClock(0, event), showClock(1, event)];
}
