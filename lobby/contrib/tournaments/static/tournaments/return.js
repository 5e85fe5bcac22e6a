// Takes a player back to their tournament once the game is over, unless they choose to stay or begin to chat.

import { goTo } from "../lobby/js/guard.js";
import { byId } from "../lobby/js/page.js";

const AFTER = 5000;
const announcement = byId("event-return");
const stayButton = byId("event-stay");
let timer;
let stays = false;

function stay() {
  if (!timer) return;
  stays = true;
  clearTimeout(timer);
  stayButton.remove();
  announcement.hidden = true;
}

/** The button goes among the result's own, which a phone always shows. A patch of the result removes it. */
function leaveIfOver() {
  const back = byId("to-event");
  if (!back || stays) return;
  if (back.nextElementSibling !== stayButton) back.after(stayButton);
  stayButton.hidden = announcement.hidden = false;
  timer ??= setTimeout(() => goTo(back.href), AFTER);
}

stayButton.addEventListener("click", stay);
document.addEventListener("input", stay);
document.addEventListener("parlour:patched", leaveIfOver);
leaveIfOver();
