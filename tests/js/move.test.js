import assert from "node:assert/strict";
import { test } from "node:test";
import { show } from "./page.js";

const { editBoard, fillPatterns } = await import("../../lobby/static/lobby/js/move.js");
const PATTERNS = {
  names: ["headline", "move"],
  title: "{headline} · Nim",
  parts: { status: '<h1 title="{headline}">{headline}</h1>' },
  clocks: [
    ["0 waits", "0 acts"],
    ["1 waits", "1 acts"],
  ],
  item: "<li>{number}. {move}</li>",
};

test("a move's values fill the parts, the title and the list, and each seat gets its own clock", () => {
  assert.deepEqual(fillPatterns(PATTERNS, { values: ["Your turn", "2:3"], acting: [1] }, 7), {
    title: "Your turn · Nim",
    parts: { status: '<h1 title="Your turn">Your turn</h1>', clock_0: "0 waits", clock_1: "1 acts" },
    item: "<li>7. 2:3</li>",
  });
});

test("a player's name stays text, even if it looks like markup or a placeholder", () => {
  const name = `"><img src=x> &amp; {move} $& '`;
  const { title, parts } = fillPatterns(PATTERNS, { values: [name, "1"], acting: [0] }, 1);
  const heading = show(parts.status).main.firstChild;
  assert.deepEqual([heading.textContent, heading.title, title], [name, name, `${name} · Nim`]);
});

test("marking a cell labels and disables it, and clearing the mark undoes that", () => {
  const { board, cell } = show(`<div id="board"><div class="grid">
    <template data-labels='{"black": "black", "last": "last move"}'></template>
    <div class="row"><button id="cell" value="a1" aria-label="a1"></button></div></div></div>`);
  const empty = cell.outerHTML;
  assert.deepEqual(editBoard({ marks: { ".grid": { a1: "black last" } } }), [board]);
  assert.equal(cell.getAttribute("aria-label"), "a1, black, last move");
  assert.equal(cell.getAttribute("aria-disabled"), "true");
  editBoard({ marks: { ".grid": { a1: null } } });
  assert.equal(cell.outerHTML, empty);
});

test("edits set, fill and remove only inside the board", () => {
  const { main } = show('<div id="board"><p hidden>old</p><i></i></div><p hidden></p><i></i>');
  editBoard({ set: { p: { hidden: false, title: "t" } }, fill: { p: "<b>new</b>" }, remove: ["i"] });
  assert.equal(main.innerHTML, '<div id="board"><p title="t"><b>new</b></p></div><p hidden=""></p><i></i>');
  assert.deepEqual(editBoard({}), []);
});
