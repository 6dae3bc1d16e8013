// The links work without this. It makes the grid one stop for Tab, in place of one for each cell.
const table = document.querySelector(".grid table");
const steps = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
let stop = table.querySelector("tbody a");
for (const link of table.querySelectorAll("a")) link.tabIndex = link === stop ? 0 : -1;

table.addEventListener("focusin", ({ target }) => {
  stop.tabIndex = -1;
  stop = target;
  stop.tabIndex = 0;
});

table.addEventListener("keydown", (event) => {
  if (!steps[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const [down, across] = steps[event.key];
  const cell = stop.parentElement;
  const row = table.rows[cell.parentElement.rowIndex + down];
  if (row?.cells[cell.cellIndex + across]?.querySelector("a")) {
    show(row.cells[cell.cellIndex + across].querySelector("a"));
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") backTo(stop);
});

// A plain jump would scroll the cell to the top, and the reader would lose their place.
document.addEventListener("click", (event) => {
  if (!event.target.matches(".back")) return;
  event.preventDefault();
  backTo(table.querySelector(event.target.hash) ?? stop);
});

function backTo(link) {
  scrollTo(0, 0);
  show(link);
}

function show(link) {
  // The headings stay in view, so they cover these edges.
  const corner = table.rows[0].cells[0];
  table.parentElement.style.scrollPadding = `${corner.offsetHeight}px 0 0 ${corner.offsetWidth}px`;
  link.focus({ preventScroll: true, focusVisible: true });
  link.parentElement.scrollIntoView({ block: "nearest", inline: "nearest" });
}
