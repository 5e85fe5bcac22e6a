// A socket that mends itself. The server sends everything afresh on each connection, so no gap can last.

import { showOffline } from "./notice.js";

const PING_EVERY = 5000;
const ANSWER_WITHIN = 5000;
const LONGEST_PAUSE = 3000;
const BLIP = 700;

export class Socket {
  #url; #onFrame; #onOpen; #socket; #retry; #silence; #blip;
  #lines = {};
  #failures = 0;
  #ended = false;

  constructor(path, { onFrame, onOpen = () => {} }) {
    this.#url = new URL(path, location.href);
    this.#url.protocol = location.protocol.replace("http", "ws");
    this.#url.search = new URLSearchParams({ lang: document.documentElement.lang });
    this.#onFrame = onFrame;
    this.#onOpen = onOpen;
    this.#connect();
    setInterval(() => this.#probe("ping"), PING_EVERY);
    // A phone that slept has a dead socket that still looks open, and timers that stood still.
    document.addEventListener("visibilitychange", () => document.hidden || this.#wake());
    addEventListener("pageshow", (event) => event.persisted && this.#wake());
    addEventListener("online", () => this.#wake());
    addEventListener("offline", () => this.#probe("ping"));
  }

  get isOpen() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  send(frame) {
    if (this.isOpen) this.#socket.send(JSON.stringify(frame));
    return this.isOpen;
  }

  end() {
    this.#ended = true;
    this.#drop();
    this.#mended();
  }

  #connect() {
    this.#drop();
    const socket = (this.#socket = new WebSocket(this.#url));
    this.#silence = setTimeout(() => this.#lost(), 2 * ANSWER_WITHIN);
    socket.onopen = () => this.#onOpen();
    socket.onclose = () => this.#lost();
    socket.onmessage = ({ data }) => {
      this.#mended();
      const frame = JSON.parse(data);
      if (frame.parts) frame.parts = this.#whole(frame.parts);
      this.#onFrame(frame);
    };
  }

  /** A part comes as its HTML, or as edits to the lines that it last had. */
  #whole(parts) {
    for (const [id, sent] of Object.entries(parts)) {
      if (typeof sent === "string") this.#lines[id] = sent.split("\n");
      else for (const [start, count, lines] of sent) this.#lines[id].splice(start, count, ...lines);
    }
    return Object.fromEntries(Object.keys(parts).map((id) => [id, this.#lines[id].join("\n")]));
  }

  #drop() {
    clearTimeout(this.#retry);
    clearTimeout(this.#silence);
    this.#silence = undefined;
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    this.#socket = undefined;
  }

  #mended() {
    clearTimeout(this.#silence);
    clearTimeout(this.#blip);
    this.#silence = this.#blip = undefined;
    this.#failures = 0;
    showOffline(false);
  }

  #lost() {
    this.#drop();
    this.#blip ??= setTimeout(() => showOffline(true), BLIP);
    // At random, so that a restarted server is not met by every page at once.
    const pause = Math.min(LONGEST_PAUSE, 250 * 2 ** this.#failures++) * (0.5 + Math.random() / 2);
    this.#retry = setTimeout(() => this.#connect(), pause);
  }

  #probe(word) {
    if (!this.isOpen) return;
    this.#socket.send(word);
    this.#silence ??= setTimeout(() => this.#lost(), ANSWER_WITHIN);
  }

  #wake() {
    if (this.isOpen) this.#probe("sync");
    else if (!this.#ended) this.#connect();
  }
}
