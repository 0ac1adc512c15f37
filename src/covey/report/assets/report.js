const map = new TextMap(find("#dots"));
const search = find("#search");
let overviewScroll = null; // where the reader left the overview

function show() {
  const view = route(), wasOverview = !find("#overview").hidden;
  if (wasOverview && !isOverview(view)) overviewScroll = scrollY;
  find("#overview").hidden = !isOverview(view);
  find("#reading").hidden = isOverview(view);
  if (search.value.trim() !== (view.q ?? "")) search.value = view.q ?? "";
  if (isOverview(view)) return showOverview(view, wasOverview);
  const isAnother = wasOverview || placeOf(view.subject) !== shownSubject;
  showTexts(view);
  if (isAnother) scrollTo(0, 0);
  if (isAnother && !document.activeElement.matches("#search, select")) find("#reading-title").focus({ preventScroll: true });
}

function showOverview(view, wasOverview) {
  const section = Object.hasOwn(sections, view.section) && document.getElementById(view.section);
  if ("lit" in view) map.show(map.members[placeOf(view.lit)]);
  if (section && (wasOverview || "lit" in view || history.state?.seen === undefined)) {
    section.tabIndex = -1;
    section.focus({ preventScroll: true });
    section.scrollIntoView();
  } else scrollTo(0, wasOverview ? 0 : overviewScroll ?? 0);
  history.replaceState({ seen: true }, "");
}

function showTotals() {
  const total = facts.rows - facts.empty, aside = total - sum(subjects.map((place) => clusters[place].size));
  const parts = [
    link({ all: 1 }, counted(total, "text")),
    counted(subjects.length, "subject") + (data.themes.length ? ` in ${counted(data.themes.length, "theme")}` : ""),
    timeline && [...new Set([timeline.periods[0], timeline.periods.at(-1)])].join(" to "),
    aside > 0 && link({ aside: 1 }, `${number(aside)} set aside`),
    facts.novel > 0 && link({ novel: 1 }, `${number(facts.novel)} unlike the known texts`),
  ];
  add(find("#totals"), parts.filter(Boolean).map((part, place) => [place > 0 && " · ", part]));
}

document.title = `${data.title} · Covey report`;
find("h1").textContent = data.title;
find("header").hidden = Boolean(data.only);
document.body.classList.toggle("part", Boolean(data.only));
showTotals();
for (const [id, fill] of Object.entries(sections)) {
  const section = document.getElementById(id);
  section.hidden = (data.only && data.only !== id) || fill(section) === false;
  if (!section.hidden && section.dataset.short) add(find("nav"), link({ section: id }, section.dataset.short));
}
add(find("nav"), link({ all: 1 }, "All texts"));
add(find("#back"), link({}, "← Overview"));

search.addEventListener("input", () => {
  const view = route(), q = search.value.trim(), filters = isOverview(view) ? {} : without(view, "all");
  if (q) go({ ...filters, q }, { replace: "q" in view });
  else if ("q" in view) go(without(view, "q"), { replace: true });
});
find("#download").addEventListener("click", download);
addEventListener("hashchange", show);

let openedToPrint = [];
addEventListener("beforeprint", () => {
  openedToPrint = [...document.querySelectorAll("details.theme:not([open])")];
  for (const theme of openedToPrint) theme.open = true;
});
addEventListener("afterprint", () => openedToPrint.forEach((theme) => { theme.open = false; }));

history.scrollRestoration = "manual";
show();
