// Acts on the player's notices and badges, and opens a socket for topics on a page that has no other.

import "./clocks.js";
import { goTo } from "./guard.js";
import { byId, root } from "./page.js";
import { patchParts } from "./patch.js";
import { Socket } from "./socket.js";
import "./stale-notifications.js";

const notices = byId("player_notices");

function followNotices() {
  for (const link of notices.querySelectorAll("a")) {
    const isHere = link.pathname === location.pathname;
    link.closest(".player-notice").hidden = isHere;
    const key = `parlour-followed:${link.pathname}${link.search}`;
    if (!link.matches("[data-redirect]:not([data-stay] *)") || sessionStorage.getItem(key)) continue;
    sessionStorage.setItem(key, "1");
    if (!isHere) return goTo(link.href);
  }
}

function showAppBadge() {
  const counts = [...root.querySelectorAll(".player-badge")].map((badge) => Number(badge.dataset.count));
  // The header leaves out the game on this page.
  if (root.querySelector('.table .status[data-mood="yours"]')) counts.push(1);
  // It is rejected where the site is not installed as an app.
  navigator.setAppBadge?.(counts.reduce((sum, count) => sum + count, 0)).catch(() => {});
}

if (notices) {
  notices.addEventListener("parlour:patched", followNotices);
  byId("player_badges")?.addEventListener("parlour:patched", showAppBadge);
  byId("status")?.addEventListener("parlour:patched", showAppBadge);
  followNotices();
  showAppBadge();
}

if (root.querySelector("[data-topic]") && !root.querySelector("[data-socket]")) {
  const socket = new Socket(document.querySelector("[data-topic-socket]").dataset.topicSocket, {
    onFrame({ type, parts }) {
      if (type === "closed") socket.end();
      if (parts) patchParts(parts);
    },
  });
}
