// Tells the server this browser's time zone, which it uses until the reader chooses one.
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
document.cookie = `time_zone=${encodeURIComponent(zone)}; path=${new URL("../..", import.meta.url).pathname}; max-age=31536000; samesite=lax`;

for (const element of document.querySelectorAll("[data-needs-script]")) element.hidden = false;
