// Tells the server this browser's time zone, which it uses until the reader chooses one.
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
document.cookie = `time_zone=${encodeURIComponent(zone)}; path=${new URL("../..", import.meta.url).pathname}; max-age=31536000; samesite=lax`;

for (const element of document.querySelectorAll("[data-needs-script]")) element.hidden = false;

// The server carries out a form once for each showing of its page. Coming Back to the page is a new showing.
let pageView = Math.random();
window.addEventListener("pageshow", ({ persisted }) => {
  if (persisted) pageView = Math.random();
});
document.addEventListener("formdata", ({ target, formData }) => {
  if (target.method === "post") formData.set("page_view", pageView);
});

// The second click of a double click would press whatever the first has put in the button's place.
document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (event.detail < 2 || button?.type !== "submit" || button.form?.method !== "post") return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });
