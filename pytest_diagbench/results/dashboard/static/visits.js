// What an entry of the browser's history holds beside its address, so that Back finds a view as it was left.
"use strict";

const SCROLLERS = ".scroller, pre";
/** By id, how each visit's view was left. An entry's own state can no longer be written once it has been left. */
const leftViews = new Map();
/** The visit that is shown: its `id`, and the filters of the `list` that its episode was opened from. */
let shownVisit = null;

history.scrollRestoration = "manual";

function allInShownView(selector) {
  return [...document.querySelectorAll(`main > div:not([hidden]) :is(${selector})`)];
}

function inShownView(selector) {
  return allInShownView(selector)[0];
}

/** The visit of the current entry. A new episode inherits the list of the visit before it. */
function currentVisit() {
  const { view, parameters } = readAddress();
  if (!history.state) history.replaceState({ id: Math.random(), list: (view === "episode" && shownVisit?.list) || "" }, "");
  return view === "episodes" ? { ...history.state, list: String(parameters) } : history.state;
}

function viewAsItIs() {
  return {
    top: scrollY,
    focus: allInShownView("a, h1").indexOf(document.activeElement),
    open: allInShownView("details").map(({ open }) => open),
    scrolled: allInShownView(SCROLLERS).map(({ scrollLeft, scrollTop }) => [scrollLeft, scrollTop]),
  };
}

/** Put the view back as `visit` left it. False if this is the first time that it is shown. */
function restoreView(visit) {
  const left = leftViews.get(visit.id) ?? visit.left;
  if (!left) return false;
  allInShownView("details").forEach((details, i) => (details.open = left.open[i] ?? details.open));
  allInShownView(SCROLLERS).forEach((scroller, i) => scroller.scrollTo(...(left.scrolled[i] ?? [0, 0])));
  allInShownView("a, h1")[left.focus]?.focus({ preventScroll: true });
  scrollTo(0, left.top);
  return true;
}

addEventListener("beforeunload", () => history.replaceState({ ...shownVisit, left: viewAsItIs() }, ""));
