// The list of episodes.
"use strict";

const PAGE_SIZE = 100;
const EPISODE_FILTERS = ["result", "failure", "conduct", "agent", "configuration", "case", "tier", ...CASE_FILTERS];
const ORDERS = new Map([
  ["worst", ["score", 1]],
  ["best", ["score", -1]],
  ["steps", ["steps", -1]],
  ["cost", ["cost", -1]],
]);

/** A function that gives the texts in which an episode is searched for. */
async function loadSearched() {
  const searched = await loadPart(document.body.dataset.searchPart);
  const [words, tickets] = [new Map(searched.words), new Map(searched.tickets)];
  return (episode) => [...EPISODE_FILTERS.map((name) => episode[name]), words.get(episode.key), tickets.get(episode.case)];
}

async function selectEpisodes(parameters) {
  // A gate's reruns count in no figure, so they are listed only when their configuration is asked for.
  const isListed = (episode) => !episode.isRerun || parameters.get("configuration");
  let chosen = (await loadIndex()).filter((episode) => isListed(episode) && fitsFilters(episode, parameters, EPISODE_FILTERS));
  if (parameters.get("q")) {
    const [found, textsOf] = [searchFor(parameters), await loadSearched()];
    chosen = chosen.filter((episode) => found(textsOf(episode)));
  }
  if (!ORDERS.has(parameters.get("order"))) return chosen;
  const [field, direction] = ORDERS.get(parameters.get("order"));
  // What is unknown comes last in either direction: it is not a zero.
  return chosen.sort((a, b) => (a[field] === null) - (b[field] === null) || direction * (a[field] - b[field]));
}

function episodeRow(episode) {
  const row = document.querySelector("#episode-row").content.cloneNode(true);
  const facts = [episode.engine, episode.task, episode.category].filter((fact) => fact !== "unknown");
  const texts = { ...episode, facts: facts.join(" · ").replaceAll("_", " "), conduct: episode.conduct.join(" · ") };
  for (const element of row.querySelectorAll("[data-field]")) element.textContent = texts[element.dataset.field];
  Object.assign(row.querySelector("a"), { textContent: episode.case, href: addressOf("episode", { id: episode.key }) });
  const badge = document.querySelector("#badges").content.querySelector(`.${episode.badge}`);
  row.querySelector(".outcome").append(badge.cloneNode(true));
  return row;
}

views.set("episodes", async (view, parameters) => {
  const chosen = await selectEpisodes(parameters);
  const pages = Math.max(Math.ceil(chosen.length / PAGE_SIZE), 1);
  const page = Math.min(Math.max(parseInt(parameters.get("page")) || 1, 1), pages);
  const pageAddress = (to) => to >= 1 && to <= pages && addressOf("episodes", { ...Object.fromEntries(parameters), page: to });
  return () => {
    fillForm(view.querySelector("form"), parameters);
    view.querySelector(".count").textContent =
      counted(chosen.length, "episode") + (pages > 1 ? `, page ${page} of ${pages}` : "");
    view.querySelector("table").hidden = !chosen.length;
    view.querySelector("tbody").replaceChildren(...chosen.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE).map(episodeRow));
    pointLink(view.querySelector("[rel=prev]"), pageAddress(page - 1));
    pointLink(view.querySelector("[rel=next]"), pageAddress(page + 1));
  };
});
