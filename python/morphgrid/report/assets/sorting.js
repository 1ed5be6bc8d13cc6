// A click on a heading sorts its table, a second click reverses it, and a third restores the first order.
for (const table of document.querySelectorAll("table.sortable")) {
  const rows = [...table.tBodies[0].rows];
  const collator = new Intl.Collator("en", { numeric: true });
  const caption = table.closest("figure")?.querySelector("figcaption span").lastChild;
  const title = caption?.textContent;

  table.tHead.addEventListener("click", (event) => {
    const heading = event.target.closest("th");
    if (!heading?.querySelector("button")) return;
    const order = { null: "ascending", ascending: "descending" }[heading.getAttribute("aria-sort")];
    table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    if (order) heading.setAttribute("aria-sort", order);

    const sorted = `${title?.replace(", in their order on dev", "")}, sorted by ${heading.textContent}`;
    if (caption) caption.textContent = order ? sorted : title;

    const isZero = (row) => heading.textContent.startsWith("Δ") && row.dataset.verdict === "winner";
    const text = (row) => (isZero(row) ? "0" : row.cells[heading.cellIndex].textContent);
    // "<0.001" comes just before "0.001".
    const number = (shown) =>
      parseFloat(shown.replace("inf", "Infinity").replace("−", "-").replace(/[,<]/g, "")) * (shown.startsWith("<") ? 0.5 : 1);
    const compare = heading.classList.contains("number") ? (a, b) => number(a) - number(b) || 0 : collator.compare;
    const sign = order === "descending" ? -1 : 1;
    const emptyLast = (a, b) => (a && b ? sign * compare(a, b) : !a - !b);
    table.tBodies[0].append(...(order ? [...rows].sort((a, b) => emptyLast(text(a), text(b))) : rows));
  });
}

// A table or plot that is wider than the screen says so.
const overflowing = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    target.closest("figure")?.classList.toggle("overflows", target.scrollWidth > target.clientWidth + 1);
  }
});
for (const box of document.querySelectorAll(".scroll")) overflowing.observe(box);
