// The view in which the texts are read: filters, a count, the table and its download.
const { texts } = data;
const isSample = rows.text.length < facts.rows - facts.empty;
const plain = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const searchable = once(() => texts.text.map(plain));
const clusterOf = (row) => texts.cluster[rows.text[row]];
const novel = new Set(texts.novel);
const editing = {}; // the editor's additions to the table, in a page that has one

// Each turns a value of the address into a test of a row, and words for the filter.
const FILTERS = {
  subject: (id, place = placeOf(id)) => [(row) => clusterOf(row) === place],
  theme: (theme, places = new Set(data.themes[theme]?.clusters)) => [(row) => places.has(clusterOf(row)), `Theme: ${data.themes[theme]?.name}`],
  mention: (id, place = placeOf(id)) => [(row) => texts.others[rows.text[row]]?.includes(place), `Also raises: ${clusters[place]?.name}`],
  period: (period) => [(row) => rows.period?.[row] === +period],
  since: (period) => [(row) => rows.period?.[row] >= +period, `Since ${timeline?.periods[period]}`],
  before: (period) => [(row) => rows.period?.[row] >= 0 && rows.period[row] < +period, `Before ${timeline?.periods[period]}`],
  label: (code) => [(row) => rows.label?.[row] === +code, `Label: ${data.labels?.values[code]}`],
  rated: () => [(row) => rows.score?.[row] != null, "With a score"],
  novel: () => [(row) => novel.has(rows.text[row]), "Unlike the known texts"],
  aside: () => [(row) => clusters[clusterOf(row)].aside, "Set aside"],
  counted: () => [(row) => !clusters[clusterOf(row)].aside, clusters.some((cluster) => cluster.aside) && "Not set aside"],
  area(corners) {
    const [left, top, right, bottom] = corners.split(",").map(Number);
    const isInside = (x, y) => x >= left && x <= right && y >= top && y <= bottom;
    return [(row) => isInside(data.map[2 * rows.text[row]], data.map[2 * rows.text[row] + 1]), "An area of the map"];
  },
  q(query) {
    // Words in quotes must stand together.
    const terms = [...plain(query).matchAll(/"([^"]+)"|\S+/g)].map(([word, phrase]) => phrase ?? word);
    const matches = searchable().map((text) => terms.every((term) => text.includes(term)));
    return [(row) => matches[rows.text[row]]];
  },
  ...Object.fromEntries(data.by.map((_, column) => [`by${column}`, (code) => [(row) => rows.by[column][row] === +code]])),
};

const hasScoreColumn = rows.score && !data.by.some((table) => table.name === data.ratings.name);
const COLUMNS = [
  ["Row", (row) => rows.number[row]],
  rows.date && ["Date", (row) => rows.date[row]],
  ["Text", (row) => texts.text[rows.text[row]]],
  ["Subject", (row) => clusters[clusterOf(row)].name],
  ...data.by.map((table, column) => [table.name, (row) => rows.rare[column][row] ?? table.values[rows.by[column][row]]]),
  hasScoreColumn && [data.ratings.name, (row) => rows.score[row]],
].filter(Boolean);
const TEXT_COLUMN = rows.date ? 2 : 1;

let shownRows = [];

function without(view, name) {
  const { [name]: _, ...others } = view;
  return Object.keys(others).length ? others : { all: 1 };
}

function choice(view, name, title, options) {
  const onchange = ({ target }) => go(target.value === "" ? without(view, name) : { ...without(view, "all"), [name]: target.value });
  const items = [["", `${title}: all`], ...options].map(([value, label]) => h("option", { value, selected: String(value) === (view[name] ?? "") }, label));
  return h("select", { id: `filter-${name}`, "aria-label": title, onchange }, items);
}

function showTexts(view) {
  const filters = Object.keys(view).filter((name) => Object.hasOwn(FILTERS, name)).map((name) => [name, ...FILTERS[name](view[name])]);
  shownRows = [...rows.text.keys()].filter((row) => filters.every(([, passes]) => passes(row)));
  const place = placeOf(view.subject), focused = document.activeElement.id;
  if ("like" in view && editing.rank) shownRows.sort((a, b) => editing.rank(a) - editing.rank(b));
  else if (place >= 0) shownRows.sort((a, b) => texts.typical[rows.text[b]] - texts.typical[rows.text[a]]);
  find("#reading-title").textContent = clusters[place]?.name ?? data.themes[view.theme]?.name ?? (view.q || view.like ? "Search" : "Texts");
  find("#filters").replaceChildren(add(new DocumentFragment(),
    choice(view, "subject", "Subject", listed.map((own) => [clusters[own].id, clusters[own].name])),
    timeline && choice(view, "period", "Period", timeline.periods.map((_, period) => [period, periodName(period)])),
    data.by.map((table, column) => choice(view, `by${column}`, table.name, table.values.entries())),
    filters.map(([name, , label]) => label && h("button", { "aria-label": `Remove the filter ${label}`, onclick: () => go(without(view, name)) }, words(label), " ×")),
  ));
  if (focused.startsWith("filter-")) document.getElementById(focused).focus();
  showCount(view);
  showSubject(place);
  showTable();
}

function showCount(view) {
  const counts = new Map();
  for (const row of shownRows) counts.set(clusterOf(row), (counts.get(clusterOf(row)) ?? 0) + 1);
  const isOffMap = "area" in view && data.map.length < 2 * texts.text.length;
  find("#found").replaceChildren(add(new DocumentFragment(),
    h("b", {}, counted(shownRows.length, "text")), counts.size > 1 && ` in ${counted(counts.size, "subject")}`,
    "subject" in view && shownRows.length > 1 && ", the most typical first",
    isSample && `, in this page's sample of ${number(rows.text.length)} of the ${number(facts.rows - facts.empty)} texts. assignments.csv has them all`,
    isOffMap && ". The map holds a sample of the texts",
    timeline?.earlier > 0 && ". Texts of earlier files are not in this page", ".",
  ));
  const most = counts.size > 1 && !view.all ? [...counts].sort((a, b) => b[1] - a[1]).slice(0, 8) : [];
  find("#spread").replaceChildren(...most.map(([place, count]) => link({ ...view, subject: clusters[place].id }, words(clusters[place].name), ` ${number(count)}`)));
}

let shownSubject;
function showSubject(place) {
  if (shownSubject === (shownSubject = place)) return;
  for (const part of ["#subject", "#details"]) find(part).replaceChildren();
  if (place < 0) return;
  const cluster = clusters[place], subject = cluster.id, further = cluster.mentions - cluster.size;
  const part = (title, items, draw) => items?.length > 0 && [h("h3", {}, title), draw(items)];
  const mean = data.ratings?.mean[place], theme = data.themes.findIndex((own) => own.clusters.includes(place));
  add(find("#subject"),
    hint(
      `Subject ${subject} · ${counted(cluster.size, "text")} · ${cluster.aside ? "set aside" : percent(cluster.share)}`,
      facts.isUpdate && ` · ${number(cluster.sizeInAllFiles)} in all files so far`,
      mean != null && [" · mean ", words(data.ratings.name), ` ${mean.toFixed(2)}`],
      theme >= 0 && [" · theme ", link({ theme }, words(data.themes[theme].name))],
      further > 0 && [" · ", link({ mention: subject }, `${number(further)} more raise it too`)],
      map.members[place].length > 0 && [" · ", link({ section: "map", lit: subject }, "Show on the map")],
    ),
    cluster.summary && h("p", { dir: "auto" }, cluster.summary),
    data.trends.filter((trend) => trend.subject === place).map((trend) => h("p", {}, sentence(trend.sentence))),
    timeline?.periods.length > 1 && volumeChart(timeline.counts[place], { subject }, 130),
  );
  add(find("#details"),
    part("Keywords", cluster.keywords, (keywords) => h("p", { dir: "auto" }, keywords.join(", "))),
    isSample && part("Most typical texts", cluster.central, quotes),
    part("Texts that fit least", cluster.borderline, quotes),
    part("Nearest subjects", cluster.nearest, (places) => h("div", { class: "chips" }, places.map((other) => subjectLink(other)))),
    hint(`${percent(cluster.separation)} of these texts' nearest neighbours are in this subject too.`),
  );
}

const textTable = once(async () => {
  const DataTable = await tableLibrary();
  const columns = COLUMNS.map(([title, valueOf], place) => ({
    data: null,
    type: [0, hasScoreColumn && COLUMNS.length - 1].includes(place) ? "num" : "string",
    className: place === TEXT_COLUMN ? "text" : `beside ${place < TEXT_COLUMN ? "short" : ""}`,
    orderable: place !== TEXT_COLUMN,
    // For display this is a node, since DataTables would read a string as markup.
    render(_, use, [row]) {
      if (use !== "display") return use === "sort" && place !== TEXT_COLUMN ? valueOf(row) : "";
      const value = String(valueOf(row) ?? "");
      return place === TEXT_COLUMN + 1 ? subjectLink(clusterOf(row)) : h("div", { dir: "auto", "data-title": title }, place === 0 && editing.tick?.(row), value);
    },
  }));
  // DataTables copies a header's markup into a label, so it gets the titles once it is set up.
  add(find("#texts"), h("thead", {}, h("tr", {}, COLUMNS.map(() => h("th")))));
  const layout = { topStart: null, topEnd: null, bottomStart: "info", bottomEnd: { paging: { buttons: 5 } } };
  const language = { info: "_START_ to _END_ of _TOTAL_", infoEmpty: "", emptyTable: "No text matches." };
  const table = new DataTable("#texts", { columns, layout, language, searching: false, autoWidth: false, pageLength: 25, order: [] });
  COLUMNS.forEach(([title], place) => table.column(place).header().querySelector(".dt-column-title").append(words(title)));
  return table.on("draw", () => editing.drawn?.()).on("page", () => find("#found").scrollIntoView());
});

async function showTable() {
  (await textTable()).clear().rows.add(shownRows.map((row) => [row])).draw();
}

// As in Covey's other CSV files, an apostrophe keeps a spreadsheet from running a text as a formula.
function download() {
  const cell = (value) => (typeof value === "string" ? `"${value.replace(/^(?=\s*[=+\-@])/, "'").replaceAll('"', '""')}"` : value ?? "");
  const lines = [COLUMNS.map(([title]) => title), ...shownRows.map((row) => COLUMNS.map(([, valueOf]) => valueOf(row)))];
  const file = new Blob(["\ufeff", ...lines.map((line) => `${line.map(cell).join(",")}\r\n`)], { type: "text/csv" });
  h("a", { href: URL.createObjectURL(file), download: "texts.csv" }).click();
}
