// On a wide screen a cluster opens in the pane beside the list. Otherwise its link is followed as usual.
const pane = document.getElementById("pane");

document.addEventListener("click", (event) => {
  const link = event.target.closest(".row .open");
  if (!link || !pane?.offsetParent || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  document.querySelector(".row.chosen")?.classList.remove("chosen");
  link.closest(".row").classList.add("chosen");
  htmx.ajax("GET", link.href, { target: pane, source: pane, swap: "innerHTML scroll:top" });
});
