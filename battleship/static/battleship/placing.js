// Placing a fleet by drag, tap or keyboard.

import { Draft, readCell } from "./draft.js";

const DRAG_FROM = 6;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const DRAFT_KEY = `parlour:fleet:${location.pathname}`;

class Editor {
  constructor(root) {
    this.root = root;
    this.grid = root.querySelector(".grid");
    const docked = [...root.querySelectorAll(".dock .vessel")];
    const lengths = docked.map((button) => Number(button.dataset.length));
    this.draft = new Draft(Number(root.dataset.size), lengths, "touching" in root.dataset);
    this.grid.style.setProperty("--size", this.draft.size);
    this.draft.ships.forEach((ship, index) => this.rig(ship, docked[index]));
    this.draft.text = remembered();
    this.select(this.nextInDock());

    root.addEventListener("click", (event) => this.onClick(event));
    for (const type of ["pointerover", "focusin"]) root.addEventListener(type, ({ target }) => this.aim(target));
    this.grid.addEventListener("pointerleave", () => this.aim(root));
  }

  /** Each ship has a button in the dock, and its twin on the sea. */
  rig(ship, docked) {
    Object.assign(ship, { docked, afloat: this.grid.appendChild(docked.cloneNode(true)) });
    ship.afloat.style.setProperty("--length", ship.length);
    for (const button of [ship.docked, ship.afloat]) {
      button.addEventListener("pointerdown", (event) => this.drag(ship, button, event));
      button.addEventListener("keydown", (event) => this.onKey(ship, event));
      button.addEventListener("click", () => {
        if (this.wasDragged) return;
        if (ship === this.current && (button === ship.afloat || this.isChosen)) this.rotate();
        else this.select(ship, true);
      });
    }
  }

  nextInDock() {
    return this.draft.ships.find((ship) => !ship.spot);
  }

  /** `current` is the ship that Rotate turns, and `held` the one that choosing a cell puts there. */
  select(ship, isChosen = false) {
    this.current = this.held = ship;
    this.isChosen = isChosen;
    this.draw();
  }

  put(ship, spot) {
    if (!spot) {
      this.draw(this.root.dataset.noRoom);
      return;
    }
    ship.spot = spot;
    this.current = ship;
    this.held = this.nextInDock() ?? ship;
    this.draw();
  }

  rotate() {
    const ship = this.current;
    if (ship?.spot) this.put(ship, this.draft.spotOver(ship, ship.spot, [!ship.spot.down]));
    else if (ship) {
      ship.down = !ship.down;
      this.draw();
    }
  }

  spotFor(cell) {
    const down = this.held.spot?.down ?? this.held.down;
    return this.draft.spotOver(this.held, readCell(cell.value), [down, !down]);
  }

  onClick(event) {
    const { target } = event;
    if (target.matches(".row > button")) {
      event.preventDefault();
      if (this.held) this.put(this.held, this.spotFor(target));
    }
    const command = target.closest("[data-do]")?.dataset.do;
    if (command === "rotate") this.rotate();
    if (command === "clear") this.load("");
    if (command === "random") this.loadRandom();
  }

  onKey(ship, event) {
    this.wasDragged = false;
    if (!ship.spot) return;
    if (event.key in ARROWS) {
      event.preventDefault();
      this.put(ship, this.nextFreeSpot(ship, ...ARROWS[event.key]));
    } else if (event.key === "Delete" || event.key === "Backspace") {
      ship.spot = null;
      this.select(ship);
      ship.docked.focus();
    } else if (event.key.toLowerCase() === "r") this.select(ship);
  }

  /** One step that way, or as many as it takes to get past other ships. */
  nextFreeSpot(ship, dx, dy) {
    const { x, y, down } = ship.spot;
    for (let steps = 1; steps < this.draft.size; steps++) {
      const spot = this.draft.inside(ship, { x: x + dx * steps, y: y + dy * steps, down });
      if (this.draft.isFree(ship, spot)) return spot;
    }
    return undefined;
  }

  drag(ship, button, start) {
    if (start.button) return;
    const down = button === ship.afloat ? ship.spot.down : ship.down;
    const box = button.getBoundingClientRect();
    const isTurned = button === ship.afloat && down;
    const along = isTurned ? (start.clientY - box.top) / box.height : (start.clientX - box.left) / box.width;
    const grip = Math.floor(along * ship.length);
    const listening = new AbortController();
    const listen = (type, handler) => addEventListener(type, handler, { signal: listening.signal });
    let spot;
    this.wasDragged = false;

    listen("pointermove", (event) => {
      const [dx, dy] = [event.clientX - start.clientX, event.clientY - start.clientY];
      if (!this.wasDragged && Math.hypot(dx, dy) < DRAG_FROM) return;
      this.wasDragged = true;
      const cell = this.cellUnder(event);
      spot = cell && this.draft.inside(ship, { x: cell.x - (down ? 0 : grip), y: cell.y - (down ? grip : 0), down });
      // Over the sea it snaps to the cells. Anywhere else it follows the pointer.
      this.lay(ship, spot ?? ship.spot);
      button.style.translate = spot ? "" : `${dx}px ${dy}px`;
      button.toggleAttribute("data-dragged", true);
    });
    const drop = ({ type }) => {
      listening.abort();
      button.style.translate = "";
      button.removeAttribute("data-dragged");
      if (!this.wasDragged) return;
      if (type === "pointercancel") this.draw();
      else if (spot) this.put(ship, this.draft.isFree(ship, spot) && spot);
      else {
        ship.spot = null;
        this.select(ship);
      }
    };
    listen("pointerup", drop);
    listen("pointercancel", drop);
  }

  cellUnder({ clientX, clientY }) {
    const { left, top, width } = this.grid.getBoundingClientRect();
    const [x, y] = [clientX - left, clientY - top].map((offset) => Math.floor((offset / width) * this.draft.size));
    return Math.min(x, y) >= 0 && Math.max(x, y) < this.draft.size ? { x, y } : undefined;
  }

  load(text) {
    this.draft.text = text;
    this.select(this.nextInDock());
  }

  async loadRandom() {
    try {
      const answer = await (await fetch(this.root.dataset.random)).json();
      if (answer.fleet) this.load(answer.fleet);
      else this.draw(answer.message);
    } catch {
      this.draw(this.root.dataset.failed);
    }
  }

  /** Show where the next ship would go, for the cell under the pointer or the focus. */
  aim(target) {
    this.aimedAt = target;
    const spot = target.matches(".row > button") && this.held && !this.held.spot && this.spotFor(target);
    const names = spot ? this.draft.cells(this.held, spot) : [];
    for (const cell of this.grid.querySelectorAll(".row > button")) {
      cell.toggleAttribute("data-aimed", names.includes(cell.value));
    }
  }

  lay(ship, spot) {
    ship.afloat.hidden = !spot;
    if (!spot) return;
    ship.afloat.style.setProperty("--x", spot.x);
    ship.afloat.style.setProperty("--y", spot.y);
    ship.afloat.toggleAttribute("data-down", spot.down);
    ship.afloat.toggleAttribute("data-clash", !this.draft.isFree(ship, spot));
  }

  draw(complaint = "") {
    for (const ship of this.draft.ships) {
      this.lay(ship, ship.spot);
      ship.docked.toggleAttribute("data-placed", Boolean(ship.spot));
      ship.docked.toggleAttribute("data-down", ship.down);
      ship.docked.disabled = Boolean(ship.spot);
      for (const button of [ship.docked, ship.afloat]) {
        button.ariaLabel = `${button.dataset.name}: ${ship.spot ? this.draft.spell(ship) : this.root.dataset.inDock}`;
        button.ariaPressed = String(ship === this.current);
      }
    }
    const ready = this.root.querySelector('[data-do="ready"]');
    ready.value = this.draft.text;
    ready.disabled = !this.draft.isComplete;
    this.root.querySelector("[data-says]").textContent = complaint;
    this.aim(this.aimedAt ?? this.root);
    remembered(this.draft.text);
  }
}

/** Read or write the draft, so that a reload does not undo it. Storage may be switched off. */
function remembered(text) {
  try {
    if (text !== undefined) sessionStorage.setItem(DRAFT_KEY, text);
    return sessionStorage.getItem(DRAFT_KEY) ?? "";
  } catch {
    return "";
  }
}

const root = document.getElementById("placing");
if (root) new Editor(root);
