import assert from "node:assert/strict";
import { test } from "node:test";
import { show } from "./page.js";

const { patchElement, patchParts } = await import("../../lobby/static/lobby/js/patch.js");

test("a part ends with the new HTML, whichever HTML it had before", () => {
  const versions = [
    "",
    "text",
    '<p id="a">one</p> <p id="b">two</p>',
    '<p id="b" class="new">2</p><p id="a">1</p>',
    '<b>bold</b> and <i title="x">more</i>',
    '<i>more</i><p id="c"><b>in</b>side</p> tail',
    '<div id="a"><p id="b">two</p></div>',
  ];
  for (const before of versions) {
    for (const after of versions) {
      const { part } = show(`<div id="part">${before}</div>`);
      patchParts({ part: after });
      const model = Object.assign(document.createElement("div"), { id: "part", innerHTML: after });
      assert.ok(part.isEqualNode(model), `${before} became ${part.innerHTML}, and not ${after}`);
    }
  }
});

test("a field keeps its focus and its draft when something appears before it", () => {
  const { part, field } = show('<div id="part"><input id="field"></div>');
  field.focus();
  field.value = "draft";
  patchParts({ part: '<p>An offer</p><input id="field" required>' });
  assert.equal(part.lastChild, document.activeElement);
  assert.deepEqual([field.value, field.required], ["draft", true]);
});

test("an element with a new id is a new node, so that a screen reader announces it", () => {
  const { part, first } = show('<div id="part"><p id="first">Your turn</p></div>');
  patchParts({ part: '<p id="second">Your turn</p>' });
  assert.deepEqual([first.isConnected, part.children.length], [false, 1]);
});

test("a fold that the player opened stays open, and other attributes follow the server", () => {
  const { fold } = show('<div id="part"><details id="fold" open tabindex="0" hidden></details></div>');
  patchParts({ part: '<details id="fold"></details>' });
  assert.deepEqual(fold.getAttributeNames(), ["id", "open", "tabindex"]);
});

test("an element marked data-keep is left to its script, until the server removes it", () => {
  const { editor } = show('<div id="part"><div id="editor" data-keep>ships</div></div>');
  patchParts({ part: '<div id="editor" data-keep></div>' });
  assert.equal(editor.textContent, "ships");
  patchParts({ part: "" });
  assert.equal(editor.isConnected, false);
});

test("parts are announced only once all are patched, and an unknown part is ignored", () => {
  const { holder, edited } = show('<div id="holder"><p id="a"></p><p id="b"></p><p id="edited"></p></div>');
  const heard = [];
  holder.addEventListener("parlour:patched", ({ target }) =>
    heard.push(`${target.id} ${holder.textContent}`),
  );
  patchParts({ a: "1", missing: "?", b: "2" }, [edited]);
  assert.deepEqual(heard, ["edited 12", "a 12", "b 12"]);
});

test("HTML for an SVG element makes SVG elements", () => {
  const { group } = show('<svg><g id="group"></g></svg>');
  patchElement(group, '<circle r="1"/>');
  assert.equal(group.firstChild.namespaceURI, group.namespaceURI);
});
