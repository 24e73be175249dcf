// The reader may have read or starred some of this page elsewhere. Only the marks change: no row moves.
const IDS_A_REQUEST = 200;

async function refreshMarks() {
  const buttons = [...document.querySelectorAll("main button:is([id^=read-], .star)")];
  const ids = buttons.map((button) => [button.matches(".star") ? "story" : "cluster", button.value]);
  for (let start = 0; start < ids.length; start += IDS_A_REQUEST) {
    const query = new URLSearchParams(ids.slice(start, start + IDS_A_REQUEST));
    const url = `${document.getElementById("act").dataset.readButtons}&${query}`;
    await htmx.ajax("GET", url, { source: document.body, swap: "none" });
  }
}

window.addEventListener("pageshow", (event) => {
  if (event.persisted || performance.getEntriesByType("navigation")[0].type === "back_forward") refreshMarks();
});
document.addEventListener("visibilitychange", () => document.hidden || refreshMarks());
