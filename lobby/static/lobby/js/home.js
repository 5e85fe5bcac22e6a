// The front page's live lists.

import "./times.js";
import { patchParts } from "./patch.js";
import { Socket } from "./socket.js";

const socket = new Socket(document.querySelector(".home").dataset.socket, {
  onFrame({ type, parts }) {
    if (type === "closed") socket.end();
    if (parts) patchParts(parts);
  },
});
