// One episode.
"use strict";

function findEpisode(episodes, key) {
  const episode = episodes.find((one) => one.key === key);
  if (!episode) throw new Error(`There is no episode "${key ?? ""}" in these results.`);
  return episode;
}

views.set("episode", async (view, parameters, visit) => {
  const all = await loadIndex();
  const episode = findEpisode(all, parameters.get("id"));
  const content = view.querySelector(".content");
  const elements = content.dataset.key === episode.key ? null : await loadElements(episode.part);
  const filters = new URLSearchParams(visit.list);
  filters.delete("page");
  const listed = await selectEpisodes(filters);
  const isFromList = filters.size > 0 && listed.includes(episode);
  const neighbours = isFromList ? listed : all;
  const position = neighbours.indexOf(episode);
  const neighbour = (step) => neighbours[position + step] && addressOf("episode", { id: neighbours[position + step].key });
  const page = position < PAGE_SIZE ? "" : Math.floor(position / PAGE_SIZE) + 1;
  return () => {
    if (elements) content.replaceChildren(...elements);
    content.dataset.key = episode.key;
    Object.assign(view.querySelector(".back"), {
      href: addressOf("episodes", { ...(isFromList && Object.fromEntries(filters)), page }),
      textContent: `Your list of ${listed.length.toLocaleString("en")}`,
      hidden: !isFromList,
    });
    pointLink(view.querySelector(".beside"), addressOf("compare", { case: episode.case, a: episode.key }));
    pointLink(view.querySelector("[rel=prev]"), neighbour(-1));
    pointLink(view.querySelector("[rel=next]"), neighbour(1));
  };
});

// The command is selected too, for where a page may not write to the clipboard, as over plain HTTP.
addEventListener("click", async ({ target }) => {
  if (!target.matches(".command button")) return;
  getSelection().selectAllChildren(target.previousElementSibling);
  try {
    await navigator.clipboard.writeText(target.previousElementSibling.textContent);
    target.textContent = "Copied";
  } catch {
    target.textContent = "Selected";
  }
});
