// A fleet while it is being arranged. It only keeps ships off each other; the server judges the result.

export const cellName = (x, y) => String.fromCharCode(97 + x) + (y + 1);
export const readCell = (name) => ({ x: name.charCodeAt(0) - 97, y: Number(name.slice(1)) - 1 });

function stern({ x, y, down }, length) {
  return down ? { x, y: y + length - 1 } : { x: x + length - 1, y };
}

/** The ships that a fleet's text names, each as its length and spot. */
function readFleet(text) {
  return text.split(" ").filter(Boolean).map((word) => {
    const [bow, end = bow] = word.split("-").map(readCell);
    return { length: end.x - bow.x + end.y - bow.y + 1, spot: { ...bow, down: end.y > bow.y } };
  });
}

function cellsUnder(length, { x, y, down }) {
  return Array.from({ length }, (_, n) => (down ? cellName(x, y + n) : cellName(x + n, y)));
}

export const cellsOf = (text) => readFleet(text).flatMap(({ length, spot }) => cellsUnder(length, spot));

export class Draft {
  /** Each ship's `spot` is its bow and direction, or null while it is in the dock. */
  constructor(size, lengths, mayTouch) {
    this.size = size;
    this.gap = mayTouch ? 0 : 1;
    this.ships = lengths.map((length) => ({ length, spot: null }));
  }

  get isComplete() {
    return this.ships.every((ship) => ship.spot);
  }

  /** The spot nearest to this one at which the whole ship is on the grid. */
  inside(ship, { x, y, down }) {
    const within = (start, length) => Math.max(0, Math.min(this.size - length, start));
    return { x: within(x, down ? 1 : ship.length), y: within(y, down ? ship.length : 1), down };
  }

  isFree(ship, spot) {
    const end = stern(spot, ship.length);
    return this.ships.every((other) => {
      if (other === ship || !other.spot) return true;
      const far = stern(other.spot, other.length);
      const between = Math.max(spot.x - far.x, other.spot.x - end.x, spot.y - far.y, other.spot.y - end.y);
      return between > this.gap;
    });
  }

  /** The first free spot that covers a cell, trying each direction given, and each part of the ship. */
  spotOver(ship, { x, y }, directions) {
    const spots = directions.flatMap((down) =>
      Array.from({ length: ship.length }, (_, back) => ({ x: down ? x : x - back, y: down ? y - back : y, down })),
    );
    return spots.map((spot) => this.inside(ship, spot)).find((spot) => this.isFree(ship, spot));
  }

  cells(ship, spot) {
    return cellsUnder(ship.length, spot);
  }

  shipAt(name) {
    return this.ships.find((ship) => ship.spot && this.cells(ship, ship.spot).includes(name));
  }

  spell(ship) {
    const cells = this.cells(ship, ship.spot);
    return cells.length > 1 ? `${cells[0]}-${cells.at(-1)}` : cells[0];
  }

  get text() {
    return this.ships.filter((ship) => ship.spot).map((ship) => this.spell(ship)).join(" ");
  }

  set text(text) {
    for (const ship of this.ships) ship.spot = null;
    for (const { length, spot } of readFleet(text)) {
      const ship = this.ships.find((each) => !each.spot && each.length === length);
      if (ship) ship.spot = spot;
    }
  }
}
