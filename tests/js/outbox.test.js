import assert from "node:assert/strict";
import { test } from "node:test";
import { show } from "./page.js";

const { Outbox } = await import("../../lobby/static/lobby/js/outbox.js");
const MOVE = { action: "move", move: "h8", turn: 0 };
const CHAT = { action: "chat", text: "Hello" };

/** Returns an outbox, the frames that it sends, and a clock and timers that only the test moves. */
function setUp(t) {
  const [sent, timers, clock] = [[], [], { now: 0 }];
  t.mock.method(performance, "now", () => clock.now);
  t.mock.method(globalThis, "setTimeout", (callback) => timers.push(callback));
  const runTimers = () => timers.splice(0).map((callback) => callback());
  const outbox = new Outbox({ send: (frame) => sent.push(frame) });
  const { button, refusal } = show('<button id="button"></button>');
  refusal.hidden = true;
  return { outbox, sent, clock, runTimers, button, refusal };
}

test("a move is sent with its turn, and any other action with a new key", (t) => {
  const { outbox, sent } = setUp(t);
  for (const action of [MOVE, CHAT, { action: "resign" }]) outbox.send(action);
  assert.deepEqual(sent[0], { ...MOVE, ref: 1 });
  assert.ok(sent[1].key && sent[2].key && sent[1].key !== sent[2].key);
});

test("a double click sends one action, and only a later click is told to wait", (t) => {
  const { outbox, sent, clock, refusal } = setUp(t);
  outbox.send(MOVE);
  outbox.send(MOVE);
  assert.equal(refusal.hidden, true);
  clock.now = 1000;
  outbox.send({ ...MOVE, move: "h9" });
  assert.deepEqual([sent.length, refusal.hidden, refusal.textContent], [1, false, "Still sending."]);
});

test("a new connection repeats only the unanswered actions, with the same keys", (t) => {
  const { outbox, sent } = setUp(t);
  outbox.send(MOVE);
  outbox.send(CHAT);
  outbox.answer({ type: "ack", ref: 1 });
  outbox.resend();
  assert.deepEqual(sent.slice(2), [sent[1]]);
});

test("a button is pending until its answer, even if a patch removes the mark", (t) => {
  const { outbox, button } = setUp(t);
  const done = t.mock.fn();
  outbox.send(CHAT, { pending: button, done });
  button.removeAttribute("data-pending");
  document.dispatchEvent(new Event("parlour:patched"));
  assert.deepEqual([button.hasAttribute("data-pending"), done.mock.callCount()], [true, 0]);
  outbox.answer({ type: "ack", ref: 1 });
  assert.deepEqual([button.hasAttribute("data-pending"), done.mock.callCount()], [false, 1]);
});

test("a refusal is shown, keeps the draft, and lets the action be sent again", (t) => {
  const { outbox, sent, refusal } = setUp(t);
  const done = t.mock.fn();
  outbox.send(CHAT, { done });
  outbox.answer({ type: "error", ref: 1, code: "too_long", message: "Too long." });
  assert.deepEqual([refusal.textContent, done.mock.callCount()], ["Too long.", 0]);
  outbox.send(CHAT);
  assert.deepEqual([sent.length, refusal.hidden], [2, true]);
});

test("a move that met an outage is tried again, and a message is not", (t) => {
  const { outbox, sent, runTimers } = setUp(t);
  outbox.send(MOVE);
  outbox.send(CHAT);
  for (const ref of [1, 2]) outbox.answer({ type: "error", ref, code: "unavailable", message: "Wait." });
  runTimers();
  assert.deepEqual(sent.slice(2), [sent[0]]);
});

test("a move that is answered before its retry is not sent again", (t) => {
  const { outbox, sent, runTimers } = setUp(t);
  outbox.send(MOVE);
  outbox.answer({ type: "error", ref: 1, code: "unavailable", message: "Wait." });
  outbox.answer({ type: "ack", ref: 1 });
  runTimers();
  assert.equal(sent.length, 1);
});

test("a refusal without a ref settles everything that waits", (t) => {
  const { outbox, sent } = setUp(t);
  outbox.send(MOVE);
  outbox.send(CHAT);
  outbox.answer({ type: "error", code: "too_large", message: "Too large." });
  outbox.resend();
  assert.equal(sent.length, 2);
});
