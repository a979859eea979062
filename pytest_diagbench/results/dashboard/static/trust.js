// The trust report of one configuration.
"use strict";

views.set("trust", async (view, parameters) => {
  const select = view.querySelector("select");
  const name = parameters.get("configuration");
  const chosen = [...select.options].find(({ value }) => !name || value === name);
  if (!chosen) throw new Error(name ? `There is no configuration "${name}" here.` : "There are no episodes to report on.");
  const elements = await loadElements(chosen.dataset.part);
  return () => {
    chosen.selected = true;
    view.querySelector(".content").replaceChildren(...elements);
  };
});
