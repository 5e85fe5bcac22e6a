// The logic of Battleship's fleet editor.

import assert from "node:assert/strict";
import { test } from "node:test";
import { cellsOf, Draft, readCell } from "../../battleship/static/battleship/draft.js";

const [ACROSS, DOWN] = [false, true];
const at = (name, down = ACROSS) => ({ ...readCell(name), down });

function draftOf(text, { size = 6, lengths = [3, 2, 1], mayTouch = false } = {}) {
  return Object.assign(new Draft(size, lengths, mayTouch), { text });
}

test("a fleet's text is read in any order, and written in the order of the ships", () => {
  const draft = draftOf("j10 e1-e2 a1-c1", { size: 10 });
  assert.deepEqual([draft.text, draft.isComplete], ["a1-c1 e1-e2 j10", true]);
  assert.deepEqual(cellsOf(draft.text), ["a1", "b1", "c1", "e1", "e2", "j10"]);
});

test("new text replaces the fleet, and ships that the rules do not have are left out", () => {
  const draft = draftOf("a1-c1 e1-e2 f6");
  draft.text = "a1-d1 a3 c3";
  assert.deepEqual([draft.text, draft.isComplete], ["a3", false]);
});

test("a ship that would stick out is moved back onto the grid", () => {
  const draft = draftOf("");
  const [ship] = draft.ships;
  assert.deepEqual(draft.inside(ship, at("f6")), at("d6"));
  assert.deepEqual(draft.inside(ship, at("f6", DOWN)), at("f4", DOWN));
  assert.deepEqual(draft.inside(ship, { x: -2, y: -1, down: ACROSS }), at("a1"));
});

test("ships never overlap, and touch at a side or a corner only where the rules allow it", () => {
  const freeCells = (mayTouch) => {
    const draft = draftOf("b2-d2", { mayTouch });
    const sign = (name) => (draft.isFree(draft.ships[2], at(name)) ? "." : "x");
    return [1, 2, 3, 4].map((row) => [..."abcdef"].map((column) => sign(column + row)).join(""));
  };
  assert.deepEqual(freeCells(true), ["......", ".xxx..", "......", "......"]);
  assert.deepEqual(freeCells(false), ["xxxxx.", "xxxxx.", "xxxxx.", "......"]);
});

test("a ship does not block its own move", () => {
  const draft = draftOf("a1-c1");
  assert.ok(draft.isFree(draft.ships[0], at("b1")));
});

test("a ship slides back along a chosen cell, then turns, and otherwise finds no room", () => {
  const spotOver = (text, name) => {
    const draft = draftOf(text);
    return draft.spotOver(draft.ships[0], readCell(name), [ACROSS, DOWN]);
  };
  assert.deepEqual(spotOver("f1", "c1"), at("b1"));
  assert.deepEqual(spotOver("d1", "a1"), at("a1", DOWN));
  assert.equal(spotOver("d1 a4-b4", "a1"), undefined);
});

test("any cell of a ship finds that ship", () => {
  const draft = draftOf("a1-a3");
  assert.equal(draft.shipAt("a3"), draft.ships[0]);
  assert.equal(draft.shipAt("b1"), undefined);
});
