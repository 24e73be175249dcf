// Moving through a list. On a wide screen a cluster opens in the pane; otherwise its link is followed as usual.
const pane = document.getElementById("pane");
const ITEMS = "main :is(.row, .report)";

export const currentItem = () => document.activeElement.closest(ITEMS) ?? document.querySelector("main .chosen");

function choose(item, url = item.querySelector(".open").href) {
  document.querySelector("main .chosen")?.classList.remove("chosen");
  item.classList.add("chosen", "visited");
  item.querySelector(".open").focus({ preventScroll: true });
  item.scrollIntoView({ block: "nearest" });
  if (!pane?.checkVisibility()) return;
  rememberPane(url);
  const content = document.getElementById("pane-content");
  htmx.ajax("GET", url, { source: content, target: content });
}

// Going Back is not opening a cluster, so what the history keeps marks nothing read.
function rememberPane(address) {
  const url = new URL(address, location);
  url.searchParams.set("mark", 0);
  history.replaceState({ chosen: document.querySelector("main .chosen")?.id, url: url.href }, "");
}

window.addEventListener("pageshow", (event) => {
  if (event.persisted || performance.getEntriesByType("navigation")[0].type !== "back_forward") return;
  const chosen = document.getElementById(history.state?.chosen);
  if (chosen) choose(chosen, history.state.url);
});

// A cluster's or a story's own page keeps its plain address until the reader does something on it.
document.addEventListener("click", () => {
  const page = document.querySelector("main [data-revisit-url]");
  if (page) history.replaceState(null, "", page.dataset.revisitUrl);
}, { capture: true });

function followFromPane({ target }) {
  const link = target.closest(".report a");
  if (!link) return;
  const { revisitUrl, readUrl } = pane.querySelector("[data-revisit-url]").dataset;
  rememberPane(revisitUrl);
  // A story's page marks its cluster read, but the outlet's own page cannot.
  if (readUrl && link.origin !== location.origin) fetch(readUrl, { keepalive: true, headers: { "HX-Request": "true" } });
}
pane?.addEventListener("click", followFromPane);
pane?.addEventListener("auxclick", followFromPane);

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
    // Enter, unlike a mouse, clicks zero times. It takes the keyboard into the pane, and Escape brings it back.
    if (!event.detail) pane.focus();
  }

  for (const popup of document.querySelectorAll(".popup[open]")) popup.open = popup.contains(event.target);
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  const popup = document.querySelector(".popup[open]");
  if (popup) {
    popup.open = false;
    popup.querySelector("summary").focus();
  } else if (pane?.contains(event.target)) {
    document.querySelector("main .chosen .open")?.focus();
  }
});

// A menu at the foot of a page opens below the edge of the window.
document.addEventListener("toggle", ({ target }) => {
  if (target.matches(".popup[open]")) target.lastElementChild.scrollIntoView({ block: "nearest" });
}, { capture: true });

function showTrouble(event) {
  // These are the sources of the requests that the reader did not ask for.
  document.getElementById("trouble").hidden = event.target.matches?.("body, #unsaved");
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
