// Actions on their way to the server. A move carries its turn, so it can be sent again safely, and is.

import { dismiss, refuse } from "./notice.js";

const RETRY_AFTER = 2000;
const isMove = (entry) => entry?.action.action === "move";

export class Outbox {
  #socket;
  #waiting = new Map();
  #count = 0;

  constructor(socket) {
    this.#socket = socket;
    document.addEventListener("parlour:patched", () => this.#markPending());
  }

  /** `pending` is the button of a move that shows at once, and is kept until the server has answered. */
  send(action, { pending, done } = {}) {
    if ([...this.#waiting.values()].some((entry) => entry.action.action === action.action)) return;
    const entry = { action: { ...action, ref: ++this.#count }, pending, done };
    dismiss();
    entry.wasSent = this.#socket.send(entry.action);
    this.#waiting.set(entry.action.ref, entry);
    this.#markPending();
  }

  /** On a new connection. Only a move is sure not to happen twice, so anything else is sent once at most. */
  resend() {
    for (const [ref, entry] of this.#waiting) {
      if (isMove(entry) || !entry.wasSent) entry.wasSent = this.#socket.send(entry.action);
      else this.#waiting.delete(ref);
    }
  }

  /** Take an `ack` or an `error`. */
  answer({ type, ref, code, message }) {
    const entry = this.#waiting.get(ref);
    if (type === "error") refuse(message);
    if (code === "unavailable" && isMove(entry)) {
      setTimeout(() => this.#waiting.has(ref) && this.#socket.send(entry.action), RETRY_AFTER);
      return;
    }
    // A frame too large to read is refused without its ref.
    for (const settled of ref === undefined ? [...this.#waiting.keys()] : [ref]) {
      this.#waiting.get(settled)?.pending?.removeAttribute("data-pending");
      this.#waiting.delete(settled);
    }
    if (type === "ack") entry?.done?.();
  }

  #markPending() {
    for (const { pending } of this.#waiting.values()) pending?.setAttribute("data-pending", "");
  }
}
