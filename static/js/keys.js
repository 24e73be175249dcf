// Keyboard shortcuts. Most press the visible control that carries their key in data-key.
import { currentItem, step } from "./reading.js";

const ACTIONS = {
  j: () => step(1),
  k: () => step(-1),
  o: () => {
    const link = currentItem()?.querySelector(".open");
    if (link) location.assign(link.href);
  },
  "/": () => document.getElementById("search").select(),
};

function controlFor(key) {
  const selector = `[data-key="${CSS.escape(key)}"]`;
  const pane = document.getElementById("pane");
  return (
    currentItem()?.querySelector(selector) ??
    // A pane that the screen has no room for still holds the first row's cluster.
    (pane?.checkVisibility() ? pane.querySelector(selector) : null) ??
    [...document.querySelectorAll(selector)].find((control) => !control.closest(".row, .report, #pane"))
  );
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input:not([type=checkbox], [type=radio]), select, textarea")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  const control = controlFor(event.key);
  if (event.key in ACTIONS) {
    ACTIONS[event.key]();
  } else if (control && !event.repeat) {
    control.click();
    control.closest(".popup[open]")?.querySelector("button, a")?.focus();
  } else {
    return;
  }
  event.preventDefault();
});
