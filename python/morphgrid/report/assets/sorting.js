// A click on a heading sorts its table, a second click reverses it, and a third restores the first order.
for (const table of document.querySelectorAll("table.sortable")) {
  const rows = [...table.tBodies[0].rows];
  const collator = new Intl.Collator("en", { numeric: true });

  table.tHead.addEventListener("click", (event) => {
    const heading = event.target.closest("th");
    if (!heading?.querySelector("button")) return;
    const order = { null: "ascending", ascending: "descending" }[heading.getAttribute("aria-sort")];
    table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    if (order) heading.setAttribute("aria-sort", order);

    const text = (row) => row.cells[heading.cellIndex].textContent;
    // "<0.001" comes just before "0.001".
    const number = (shown) =>
      parseFloat(shown.replace("−", "-").replace(/[,<]/g, "")) * (shown.startsWith("<") ? 0.5 : 1);
    const compare = heading.classList.contains("number") ? (a, b) => number(a) - number(b) : collator.compare;
    const sign = order === "descending" ? -1 : 1;
    const emptyLast = (a, b) => (a && b ? sign * compare(a, b) : !a - !b);
    table.tBodies[0].append(...(order ? [...rows].sort((a, b) => emptyLast(text(a), text(b))) : rows));
  });
}
