// Showing the view that the address names.
"use strict";

const SITE_TITLE = document.title;
let latestRequest = 0;
/** The address of the episode that was shown last, if the last view was one. */
let lastEpisode = null;

async function prepare(name, parameters, visit) {
  try {
    if (!views.has(name)) throw new Error(`There is no view "${name}" here.`);
    return { draw: await views.get(name)(document.getElementById(`view-${name}`), parameters, visit) };
  } catch (error) {
    return { failure: error.message };
  }
}

/** `stay` keeps the focus and the scrolling where they are, as while a filter is being typed. */
async function showAddress({ stay = false } = {}) {
  const request = ++latestRequest;
  const { view: name, parameters } = readAddress();
  const visit = currentVisit();
  const { draw, failure } = await prepare(name, parameters, visit);
  if (request !== latestRequest) return;
  const isAnother = visit.id !== shownVisit?.id;
  if (shownVisit && isAnother) leftViews.set(shownVisit.id, viewAsItIs());
  shownVisit = visit;
  Object.assign(document.querySelector("#failure"), { textContent: failure ?? "", hidden: !failure });
  for (const view of document.querySelectorAll("main > div")) view.hidden = !draw || view.id !== `view-${name}`;
  for (const link of document.querySelectorAll(".top nav a")) {
    link.ariaCurrent = link.dataset.view === (name === "episode" ? "episodes" : name) ? "page" : null;
  }
  if (!draw) return;
  draw();
  document.title = name === "overview" ? SITE_TITLE : `${inShownView("h1").textContent} · ${SITE_TITLE}`;
  if (!stay && !(isAnother && restoreView(visit))) goTo(parameters.get("at"), { isFirst: request === 1 });
  lastEpisode = name === "episode" ? addressOf(name, { id: parameters.get("id") }) : null;
}

function goTo(place, { isFirst }) {
  const target = place && inShownView(`[data-at="${CSS.escape(place)}"]`);
  const wayBack = lastEpisode && inShownView(`:is(.listing, .heat) a[href="${CSS.escape(lastEpisode)}"]`);
  if (target) {
    if (target.matches("details")) target.open = true;
    target.tabIndex = -1;
    target.focus({ preventScroll: true });
    target.scrollIntoView();
  } else if (!isFirst) {
    scrollTo(0, 0);
    if (wayBack) wayBack.focus();
    else inShownView("h1").focus({ preventScroll: true });
  }
}

/** A filter narrows the page that is shown. A form that chooses another page is a step that Back undoes. */
function applyForm(form, parameters) {
  const address = addressOf(readAddress().view, parameters);
  if ("navigates" in form.dataset) history.pushState(null, "", address);
  else history.replaceState(history.state, "", address);
  showAddress({ stay: true });
}

for (const form of document.forms) {
  form.addEventListener("input", () => applyForm(form, new FormData(form)));
  form.addEventListener("reset", () => applyForm(form, {}));
  form.addEventListener("submit", (event) => event.preventDefault());
}
addEventListener("hashchange", () => showAddress());
// A link to where the reader already is changes no address, and should scroll there all the same.
addEventListener("click", (event) => {
  if (event.target.closest("a[href]")?.hash !== location.hash || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  showAddress();
});
showAddress();
