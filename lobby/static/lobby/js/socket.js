// A socket that reconnects by itself. It tracks the state that a game's page shows (`GamePage.state`), and asks
// for the whole page when a frame does not follow from that state.

import { isLooking } from "./attention.js";
import { showOffline } from "./notice.js";
import { byId, root } from "./page.js";
import { reload } from "./reload.js";
import { addTopics, applyTopic } from "./topics.js";

const PING_EVERY = 5000;
const ANSWER_WITHIN = 5000;
const LONGEST_PAUSE = 3000;
const BLIP = 700;

export class Socket {
  #url; #onFrame; #onOpen; #socket; #retry; #silence; #blip;
  /** Empty while the whole page is awaited. Undefined on a page that is not a game's. */
  #state;
  #failures = 0;
  #ended = false;
  /** What the server believes. It sends no push about a game to a player who is looking at it. */
  #isLooking = true;

  constructor(path, { state, onFrame, onOpen = () => {} }) {
    this.#url = new URL(path, location.href);
    this.#url.protocol = location.protocol.replace("http", "ws");
    this.#url.search = new URLSearchParams({ lang: root.lang });
    this.#state = state;
    this.#onFrame = onFrame;
    this.#onOpen = onOpen;
    this.#connect();
    setInterval(() => this.#probe("ping"), PING_EVERY);
    setInterval(() => this.#reportLooking(), PING_EVERY);
    document.addEventListener("visibilitychange", () => this.#reportLooking());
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
    if (this.#state !== undefined) this.#url.searchParams.set("state", this.#state);
    this.#url.searchParams.set("banner", byId("banner")?.children.length ?? 0);
    addTopics(this.#url);
    const socket = (this.#socket = new WebSocket(this.#url));
    this.#silence = setTimeout(() => this.#lost(), 2 * ANSWER_WITHIN);
    socket.onopen = () => {
      this.#mended();
      this.#isLooking = true;
      this.#reportLooking();
      this.#onOpen();
    };
    socket.onclose = () => this.#lost();
    socket.onmessage = ({ data }) => {
      this.#mended();
      this.#failures = 0;
      const frame = JSON.parse(data);
      if (frame.type === "topic") applyTopic(frame);
      else if (frame.type === "reload") reload();
      else if (this.#follows(frame)) this.#deliver(frame);
      else if (this.#state || frame.type === "pong") this.resync();
    };
  }

  /** Whether the frame was made for the state that the page is in. */
  #follows({ type, version, after }) {
    if (type === "move") return version === Number.parseInt(this.#state, 10) + 1;
    return after === undefined || after === this.#state;
  }

  #deliver(frame) {
    const next = frame.type === "move" ? this.#state.replace(/\d+/, frame.version) : (frame.state ?? this.#state);
    // If applying the frame throws, the state stays unknown, and the next pong asks for the whole page.
    this.#state &&= "";
    this.#onFrame(frame);
    this.#state = next;
  }

  /** Ask for the whole page. */
  resync() {
    this.#state &&= "";
    this.#probe("sync");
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

  #reportLooking() {
    if (!this.isOpen || this.#state === undefined || this.#isLooking === isLooking()) return;
    this.#isLooking = !this.#isLooking;
    this.#socket.send(this.#isLooking ? "visible" : "hidden");
  }

  #wake() {
    this.resync();
    if (!this.isOpen && !this.#ended) this.#connect();
  }
}
