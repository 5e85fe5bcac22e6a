// @ts-check
// Tells the server the visitor's time zone, so that the daily challenge changes at their own midnight.

const YEAR = 365 * 24 * 3600;
const { timeZone } = Intl.DateTimeFormat().resolvedOptions();

// biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on plain HTTP.
document.cookie = `parlour_time_zone=${timeZone}; max-age=${YEAR}; path=/; samesite=lax`;
