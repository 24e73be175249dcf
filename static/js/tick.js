// Buttons that tick, or untick, a whole category or language of starter sources.
for (const button of document.querySelectorAll("[data-tick]")) {
  button.addEventListener("click", () => {
    const boxes = [...document.querySelectorAll(button.dataset.tick)];
    const allTicked = boxes.every((box) => box.checked);
    for (const box of boxes) box.checked = !allTicked;
  });
}
