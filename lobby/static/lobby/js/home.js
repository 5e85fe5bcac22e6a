// The front page: live lists, with each game's creation time in the visitor's own time zone.

import { patchParts } from "./patch.js";
import { Socket } from "./socket.js";

function localiseTimes() {
  for (const time of document.querySelectorAll("time")) {
    const date = new Date(time.dateTime);
    const day = date.toDateString() === new Date().toDateString() ? {} : { day: "numeric", month: "short" };
    time.textContent = date.toLocaleString(document.documentElement.lang, { ...day, hour: "numeric", minute: "2-digit" });
  }
}

new Socket(document.querySelector(".home").dataset.socket, { onFrame: ({ parts }) => parts && patchParts(parts) });
document.addEventListener("parlour:patched", localiseTimes);
localiseTimes();
