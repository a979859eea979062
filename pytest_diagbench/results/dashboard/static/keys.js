// Keyboard shortcuts. The view "about" lists them.
"use strict";

async function focusSearch() {
  if (!inShownView("[type=search]")) {
    history.pushState(null, "", inShownView(".back")?.hash ?? "#episodes");
    await showAddress();
  }
  inShownView("[type=search]")?.focus();
}

/** In the list this moves the focus, and in an episode it opens the neighbour. */
function stepThroughEpisodes(step) {
  const { view } = readAddress();
  if (view === "episode") inShownView(step > 0 ? "[rel=next]" : "[rel=prev]")?.click();
  if (view !== "episodes") return;
  const links = [...document.querySelectorAll(".listing tbody a")];
  links[Math.max(links.indexOf(document.activeElement) + step, 0)]?.focus();
}

const SHORTCUTS = new Map([
  ["/", focusSearch],
  ["j", () => stepThroughEpisodes(1)],
  ["k", () => stepThroughEpisodes(-1)],
  ["t", switchTheme],
  ["Escape", () => inShownView(".back")?.click()],
  ...[...document.querySelectorAll(".top nav a")].map((link, i) => [String(i + 1), () => link.click()]),
]);

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const isTyping = event.target.matches("input, select");
  const action = isTyping ? event.key === "Escape" && (() => event.target.blur()) : SHORTCUTS.get(event.key);
  if (!action) return;
  event.preventDefault();
  action();
});

document.querySelector("#skip").addEventListener("click", () => inShownView("h1")?.focus());
