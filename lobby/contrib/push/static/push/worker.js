// Imported by the site's service worker, whose own listener opens a notification's page.

/** Milliseconds in which a notification with the same tag is the hidden tab's own word of the same event. */
const SAME_EVENT = 10_000;

// Every push shows a notification: browsers end the subscription of a site whose pushes do not.
addEventListener("push", (event) => event.waitUntil(showPush(event.data.json())));

async function showPush({ title, body, url, lang, result }) {
  const address = new URL(url, location).href;
  const earlier = (await registration.getNotifications()).filter(
    (it) => it.data?.url === address || it.tag === url,
  );
  const shown = earlier.at(-1);
  // Safari ignores `tag`, and would keep them beside the new one.
  for (const it of earlier) if (it.tag !== url) it.close();
  await registration.showNotification(title, {
    body,
    lang,
    icon: ICON,
    tag: url,
    renotify: !(shown && Date.now() - shown.timestamp < SAME_EVENT),
    data: result ? { url: address, isResult: true } : { url: address },
  });
}
