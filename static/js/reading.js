// Moving through a list. On a wide screen a cluster opens in the pane; otherwise its link is followed as usual.
const pane = document.getElementById("pane");
const ITEMS = "main :is(.row, .report)";

export const currentItem = () => document.activeElement.closest(ITEMS) ?? document.querySelector("main .chosen");

function choose(item) {
  const link = item.querySelector(".open");
  document.querySelector("main .chosen")?.classList.remove("chosen");
  item.classList.add("chosen", "visited");
  link.focus({ preventScroll: true });
  item.scrollIntoView({ block: "nearest" });
  if (!pane?.checkVisibility()) return;
  history.replaceState({ chosen: item.id }, "");
  const content = document.getElementById("pane-content");
  htmx.ajax("GET", link.href, { source: content, target: content });
}

// The reader may have read some of this list elsewhere. Only the marks change: no row moves.
function refreshReadMarks() {
  const clusters = [...document.querySelectorAll(".row [id^=read-]")].map((button) => ["cluster", button.value]);
  if (!clusters.length) return;
  const url = document.getElementById("act").dataset.readButtons;
  htmx.ajax("GET", `${url}?${new URLSearchParams(clusters)}`, { source: document.body, swap: "none" });
}

window.addEventListener("pageshow", (event) => {
  if (event.persisted) return refreshReadMarks();
  if (performance.getEntriesByType("navigation")[0].type !== "back_forward") return;
  refreshReadMarks();
  const chosen = document.getElementById(history.state?.chosen);
  if (chosen) choose(chosen);
});
document.addEventListener("visibilitychange", () => document.hidden || refreshReadMarks());

export function step(direction) {
  const items = [...document.querySelectorAll(ITEMS)].filter((item) => item.checkVisibility() && item.querySelector(".open"));
  const current = currentItem();
  // The first row is on show when a page loads, but nobody has opened it yet.
  const next = current?.matches(".chosen:not(.visited)") ? current : items[current ? items.indexOf(current) + direction : 0];
  if (next) choose(next);
}

document.addEventListener("click", (event) => {
  const stepper = event.target.closest("[data-step]");
  if (stepper) step(Number(stepper.dataset.step));

  const link = event.target.closest(".row .open");
  if (link && pane?.checkVisibility() && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    choose(link.closest(".row"));
  }

  for (const popup of document.querySelectorAll(".popup[open]")) popup.open = popup.contains(event.target);
});

document.addEventListener("keydown", (event) => {
  const popup = document.querySelector(".popup[open]");
  if (event.key !== "Escape" || !popup) return;
  popup.open = false;
  popup.querySelector("summary").focus();
});

// A menu at the foot of a page opens below the edge of the window.
document.addEventListener("toggle", ({ target }) => {
  if (target.matches(".popup[open]")) target.lastElementChild.scrollIntoView({ block: "nearest" });
}, { capture: true });

function showTrouble(event) {
  // The body is the source of the one request that the reader did not ask for.
  document.getElementById("trouble").hidden = event.target === document.body;
}

// Neither an error page nor, after a lapsed sign-in, the sign-in page may be swapped into a corner of this one.
document.addEventListener("htmx:before:response", (event) => {
  const response = event.detail.ctx.response.raw;
  if (new URL(response.url).searchParams.has("next")) {
    event.preventDefault();
    location.reload();
  } else if (!response.ok) {
    event.preventDefault();
    showTrouble(event);
  }
});
document.addEventListener("htmx:error", showTrouble);
document.addEventListener("htmx:after:swap", (event) => {
  document.getElementById("trouble").hidden = true;
  if (event.target.id === "pane-content") pane.scrollTo(0, 0);
});

document.querySelector('.manage:has([aria-current="page"])')?.setAttribute("open", "");
