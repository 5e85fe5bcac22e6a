// The waiting room: it stays in the queue, and goes to the game as soon as there is one.

import { dismiss, refuse, showOffline } from "./notice.js";

const ASK_EVERY = 1000;
const form = document.getElementById("pairing");
const instead = document.getElementById("instead");
let asking = Promise.resolve();
let isLeaving = false;

async function ask() {
  try {
    const response = await fetch("", { method: "POST", body: new FormData(form), headers: { Accept: "application/json" } });
    const { url, message } = await response.json();
    showOffline(false);
    if (url) {
      isLeaving = true;
      location.replace(url);
    } else if (message) refuse(message);
    else dismiss();
  } catch {
    showOffline(true);
  }
}

async function keepAsking() {
  if (isLeaving) return;
  await (asking = ask());
  setTimeout(keepAsking, ASK_EVERY);
}

// A question that is still on its way would put the player back in the queue after they have left it.
form.addEventListener("submit", async (event) => {
  if (isLeaving) return;
  event.preventDefault();
  isLeaving = true;
  await asking;
  setTimeout(() => form.requestSubmit(event.submitter));
});

if (instead) setTimeout(() => (instead.hidden = false), 1000 * Number(instead.dataset.after));
addEventListener("pageshow", (event) => event.persisted && location.reload());
keepAsking();
