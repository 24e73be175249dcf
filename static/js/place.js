// A row's button with data-stay loads the page again. This keeps the reader's scroll position and focus.
const KEY = "place";
const buttonsOf = (row) => [...row.querySelectorAll("[data-stay]")];

document.addEventListener("submit", ({ submitter }) => {
  if (!submitter?.matches("[data-stay]")) return;
  // The fragment serves browsers without script, and would scroll to wherever the row has moved.
  submitter.formAction = submitter.formAction.split("#")[0];
  const rows = [...document.querySelectorAll("main .row")];
  const row = submitter.closest(".row");
  const place = { path: location.pathname, scrollY, row: row.id, index: rows.indexOf(row), button: buttonsOf(row).indexOf(submitter) };
  sessionStorage.setItem(KEY, JSON.stringify(place));
});

const place = JSON.parse(sessionStorage.getItem(KEY));
sessionStorage.removeItem(KEY);
if (place?.path === location.pathname) {
  const rows = [...document.querySelectorAll("main .row")];
  // A row that has gone leaves the focus to the one that took its place.
  const row = document.getElementById(place.row) ?? rows[place.index] ?? rows.at(-1);
  scrollTo(0, place.scrollY);
  if (row) buttonsOf(row)[place.button]?.focus({ preventScroll: true });
}
