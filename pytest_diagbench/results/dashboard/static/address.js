// The address, such as #episodes?result=failed, holds all of a view's state, so that any view can be linked to.
"use strict";

/**
 * By name, a function of the view's element, the address's parameters and the visit. It loads what it needs, and
 * returns a function that draws it, which is not called if the reader has gone elsewhere meanwhile.
 */
const views = new Map();

function readAddress() {
  const [view, ...query] = location.hash.slice(1).split("?");
  return { view: view || "overview", parameters: new URLSearchParams(query.join("?")) };
}

function addressOf(view, parameters = {}) {
  const query = new URLSearchParams([...new URLSearchParams(parameters)].filter(([, value]) => value));
  return query.size ? `#${view}?${query}` : `#${view}`;
}

function fillForm(form, parameters) {
  for (const field of form.querySelectorAll("[name]")) {
    const value = parameters.get(field.name) ?? "";
    if (field.value !== value) field.value = value;
  }
}

function pointLink(link, address) {
  if (address) link.href = address;
  else link.removeAttribute("href");
}

/** Whether `item` has, alone or in a list, the value of each of the filters `names` that is set. */
function fitsFilters(item, parameters, names) {
  return names.every((name) => !parameters.get(name) || [item[name]].flat().includes(parameters.get(name)));
}

/** A test of whether some texts hold, between them, every word that is searched for. */
function searchFor(parameters) {
  const plain = (text) => text.toLowerCase().replaceAll("_", " ");
  const words = plain(parameters.get("q") ?? "").split(/\s+/).filter(Boolean);
  return (texts) => {
    const text = words.length ? plain(texts.join(" ")) : "";
    return words.every((word) => text.includes(word));
  };
}

function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
