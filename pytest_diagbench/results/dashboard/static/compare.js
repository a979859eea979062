// Two episodes of one case, section by section.
"use strict";

function nameOf(episode) {
  return [episode.configuration, episode.variant].filter(Boolean).join(", ");
}

/** How much there is to learn from two episodes: most from two real agents that were given the same. */
function interest(a, b) {
  const merits = [
    a !== b,
    a.score !== null && b.score !== null,
    a.agent !== b.agent || a.model !== b.model,
    a.tier === b.tier,
    a.configuration !== b.configuration,
    !a.isControl && !b.isControl,
    !a.isControl || !b.isControl,
    a.seed === b.seed,
    a.group === b.group,
    a.badge !== b.badge,
  ];
  return merits.reduce((sum, merit) => 2 * sum + merit, 0);
}

function mostOf(items, worth) {
  return items.map((item) => [item, worth(item)]).reduce((best, next) => (next[1] > best[1] ? next : best))[0];
}

/** The two of a case's `choices` to show, of which `a` or `b` may be settled already. */
function completePair(choices, a, b) {
  const partner = (one) => mostOf(choices, (other) => interest(one, other));
  if (a || b) return { choices, a: a ?? partner(b), b: b ?? partner(a) };
  // Trying one episode of each kind is enough, and keeps this linear in a case's tries.
  const kinds = Map.groupBy(choices, ({ tier, score, isControl }) => `${tier} ${score === null} ${isControl}`);
  const leads = [...kinds.values()].map(([first]) => first);
  const lead = mostOf(leads, (one) => interest(one, partner(one)));
  return { choices, a: lead, b: partner(lead) };
}

/** The episodes of the case, and the two to show. An episode of another case stands for its configuration. */
function choosePair(episodes, parameters) {
  const asked = ["a", "b"].map((side) => (parameters.get(side) ? findEpisode(episodes, parameters.get(side)) : undefined));
  const name = parameters.get("case") ?? (asked[0] ?? asked[1])?.case;
  const cases = Map.groupBy(episodes, (episode) => episode.case);
  if (name ? !cases.has(name) : !cases.size) throw new Error(`There are no episodes ${name ? `of "${name}" ` : ""}to compare.`);
  if (!name) return mostOf([...cases.values()].map((choices) => completePair(choices)), ({ a, b }) => interest(a, b));
  const choices = cases.get(name);
  const [a, b] = asked.map((wanted) => {
    if (choices.includes(wanted)) return wanted;
    const alike = choices.filter((episode) => episode.configuration === wanted?.configuration);
    return alike.find((episode) => episode.variant === wanted.variant) ?? alike[0];
  });
  return completePair(choices, a, b);
}

async function loadSide(episode, letter) {
  const sections = (await loadElements(episode.part)).filter((element) => element.matches(".card"));
  for (const section of sections) {
    section.dataset.side = section.matches(".summary") ? letter : `${letter}: ${nameOf(episode)}`;
    section.classList.toggle("second", letter === "B");
  }
  return sections;
}

/** The two sides' sections by name. An episode that ended early may lack the timeline. */
function aligned(left, right) {
  const named = (side, name) => side.find(({ dataset }) => dataset.at === name) ?? document.createElement("div");
  return (left.length < right.length ? right : left).map(({ dataset }) => [named(left, dataset.at), named(right, dataset.at)]);
}

/** What both were given is shown once, if it is the same. */
function pairUp(left, right) {
  const isGiven = ["ticket", "metrics", "telemetry"].includes(left.dataset.at);
  if (!isGiven || left.textContent !== right.textContent) return [left, right];
  left.classList.add("shared");
  left.dataset.side = "The same for both";
  return [left];
}

function caveat({ choices, a, b }) {
  if (choices.length === 1) return "This case has only one episode.";
  return a.group === b.group ? "" : "These two were graded differently, so their scores are not like for like.";
}

views.set("compare", async (view, parameters) => {
  const pair = choosePair(await loadIndex(), parameters);
  const [left, right] = await Promise.all([loadSide(pair.a, "A"), loadSide(pair.b, "B")]);
  return () => {
    const form = view.querySelector("form");
    for (const side of ["a", "b"]) {
      const options = pair.choices.map((episode) => new Option(`${nameOf(episode)}: ${episode.badge}`, episode.key));
      form.elements[side].replaceChildren(...options);
    }
    const shown = new URLSearchParams({ ...Object.fromEntries(parameters), case: pair.a.case, a: pair.a.key, b: pair.b.key });
    fillForm(form, shown);
    history.replaceState(history.state, "", addressOf("compare", shown));
    Object.assign(view.querySelector(":scope > .notice"), { textContent: caveat(pair), hidden: !caveat(pair) });
    view.querySelector(".content").replaceChildren(...aligned(left, right).flatMap((pair) => pairUp(...pair)));
    for (const link of view.querySelectorAll("[data-at] > h2 a")) {
      shown.set("at", link.closest("[data-at]").dataset.at);
      link.href = addressOf("compare", shown);
    }
  };
});
