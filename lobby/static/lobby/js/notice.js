// The messages at the top of a page.

const SHOWN_FOR = 5000;
const refusal = document.getElementById("refusal");
let timer;

export function refuse(message) {
  refusal.textContent = message;
  refusal.hidden = false;
  clearTimeout(timer);
  timer = setTimeout(dismiss, SHOWN_FOR);
}

export function dismiss() {
  refusal.hidden = true;
}

export function showOffline(isOffline) {
  document.getElementById("offline").hidden = !isOffline;
}

if (!refusal.hidden) timer = setTimeout(dismiss, 2 * SHOWN_FOR);
