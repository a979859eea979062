// The heat map. It is one stop for the Tab key, and the arrows move inside it.
"use strict";

const CASE_FILTERS = ["task", "engine", "difficulty", "category"];
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

function shownRows(table) {
  return [...table.querySelectorAll("tr[data-case]:not([hidden])")];
}

function makeTabStop(table, link) {
  table.querySelector("a[tabindex='0']")?.setAttribute("tabindex", "-1");
  link?.setAttribute("tabindex", "0");
}

function filterHeatMap(table, parameters) {
  const found = searchFor(parameters);
  const result = parameters.get("result");
  const headings = [...table.tHead.rows[0].cells];
  for (const heading of headings.slice(1)) heading.hidden = !fitsFilters(heading.dataset, parameters, ["agent"]);
  for (const row of table.querySelectorAll("tr[data-case]")) {
    for (const cell of row.cells) cell.hidden = headings[cell.cellIndex].hidden;
    const hasResult = row.querySelector(`[data-results${result ? `~="${CSS.escape(result)}"` : ""}]:not([hidden])`);
    row.hidden = !(hasResult && fitsFilters(row.dataset, parameters, CASE_FILTERS) && found(Object.values(row.dataset)));
  }
  const rows = shownRows(table);
  const tasks = new Set(rows.map((row) => row.dataset.task));
  for (const band of table.querySelectorAll(".band")) band.hidden = !tasks.has(band.dataset.task);
  makeTabStop(table, rows[0]?.querySelector("a"));
  return rows.map((row) => row.dataset.case);
}

function moveInHeatMap(event) {
  const table = event.target.closest(".heat");
  if (!table || !ARROWS[event.key] || event.altKey || event.metaKey) return;
  event.preventDefault();
  const [down, right] = ARROWS[event.key];
  const rows = shownRows(table);
  let row = rows.indexOf(event.target.closest("tr"));
  let column = event.target.closest("th, td").cellIndex;
  let cell;
  do {
    row += down;
    column += right;
    cell = rows[row]?.cells[column];
  } while (cell && (cell.hidden || !cell.querySelector("a")));
  cell?.querySelector("a").focus();
}

views.set("cases", async (view, parameters) => {
  const content = view.querySelector(".content");
  const elements = content.firstChild ? null : await loadElements(document.body.dataset.heatPart);
  return () => {
    if (elements) content.replaceChildren(...elements);
    fillForm(view.querySelector("form"), parameters);
    const cases = new Set([...view.querySelectorAll(".heat")].flatMap((table) => filterHeatMap(table, parameters)));
    view.querySelector(".count").textContent = counted(cases.size, "case");
  };
});

document.querySelector("#view-cases").addEventListener("keydown", moveInHeatMap);
document.querySelector("#view-cases").addEventListener("focusin", ({ target }) => {
  if (target.matches(".heat a")) makeTabStop(target.closest(".heat"), target);
});
