const themeColour = (name) => getComputedStyle(document.body).getPropertyValue(name).trim();
const periodTotals = timeline?.periods.map((_, period) => sum(subjects.map((place) => timeline.counts[place][period])));
const periodName = (period) =>
  timeline.periods[period] + (timeline.endsEarly && period === timeline.periods.length - 1 ? " (so far)" : "");
const addedUp = (places) => timeline.periods.map((_, period) => sum(places.map((place) => timeline.counts[place][period])));

// Return a holder in which Bokeh then draws what `draw` adds to an empty figure.
function chart(description, options, draw) {
  const holder = h("div", { class: "chart", role: "img", "aria-label": description, style: `min-height: ${options.height}px` });
  chartLibrary().then(async (Bokeh) => {
    if (!holder.isConnected) return;
    const soft = themeColour("--soft"), line = themeColour("--line");
    const figure = Bokeh.Plotting.figure({
      sizing_mode: "stretch_width", tools: "", toolbar_location: null,
      background_fill_alpha: 0, border_fill_alpha: 0, outline_line_color: null, ...options,
    });
    for (const axis of [...figure.xaxes, ...figure.yaxes]) {
      axis.setv({ axis_line_color: null, major_tick_line_color: null, minor_tick_line_color: null, major_label_text_color: soft });
    }
    figure.xgrid.grid_line_color = null;
    figure.ygrid.grid_line_color = line;
    draw(figure, Bokeh, holder.clientWidth || Math.min(1100, innerWidth - 40));
    await Bokeh.Plotting.show(figure, holder);
    holder.dataset.drawn = "";
  });
  return holder;
}

// Bars of texts by period. A bar, or its count in the list below, leads to its texts.
function volumeChart(counts, filters, height) {
  const { periods, unit } = timeline, x = [...periods.keys()], peak = largest(counts);
  const description = `Texts per ${unit}. The most were ${peak}, at ${periods[counts.indexOf(peak)]}.`;
  const ranges = { x_range: [-0.7, x.length - 0.3], y_range: [0, 1.15 * peak || 1] };
  const drawn = chart(description, { height, tools: "tap", ...ranges }, (figure, Bokeh, width) => {
    const alpha = x.map((period) => (timeline.endsEarly && period === x.length - 1 ? 0.45 : 1));
    const source = new Bokeh.ColumnDataSource({ data: { x, counts, alpha, labels: counts.map(number) } });
    const field = (name) => ({ field: name }), room = (width - 50) / x.length;
    figure.vbar({ x: field("x"), top: field("counts"), alpha: field("alpha"), width: 0.8, color: themeColour("--accent"), source });
    if (room >= 6.5 * number(peak).length) {
      const style = { text_align: "center", text_baseline: "bottom", text_font_size: "11px", text_color: themeColour("--soft") };
      figure.text({ x: field("x"), y: field("counts"), text: field("labels"), y_offset: -2, source, ...style });
    }
    const every = Math.ceil((7 * periods[0].length + 24) / room), ticks = x.filter((period) => period % every === every >> 1);
    figure.xaxis.ticker = new Bokeh.FixedTicker({ ticks });
    figure.xaxis.major_label_overrides = new Map(ticks.map((period) => [period, periods[period]]));
    figure.yaxis.ticker = new Bokeh.BasicTicker({ min_interval: 1, desired_num_ticks: 4 });
    source.selected.properties.indices.change.connect(() => {
      const [period] = source.selected.indices;
      if (period === undefined) return;
      source.selected.indices = [];
      go({ ...filters, period });
    });
  });
  const cells = x.map((period) => h("li", {}, `${periodName(period)}: `, link({ ...filters, period }, number(counts[period]))));
  return [drawn, h("details", { class: "values" }, h("summary", {}, `Texts per ${unit}, as numbers`), h("ul", {}, cells))];
}

function kChart() {
  const { k, score } = data.kScores;
  const description = `Score by number of subjects. It is highest at ${k[score.indexOf(Math.max(...score))]}.`;
  return chart(description, { height: 180, x_axis_type: "log" }, (figure, Bokeh) => {
    figure.xaxis.formatter = new Bokeh.BasicTickFormatter();
    figure.line({ x: k, y: score, line_width: 2, color: themeColour("--accent") });
  });
}

// A share of the texts over time. A page can hold hundreds, so each is a bare line.
function sparkline(places) {
  if (!timeline || timeline.periods.length < 2) return null;
  const counts = addedUp(places), usual = largest(periodTotals);
  // A period with a handful of texts would throw the line about.
  const known = [...counts.keys()].filter((period) => periodTotals[period] >= Math.max(1, usual / 20));
  const shares = known.map((period) => counts[period] / periodTotals[period]), top = largest(shares) || 1;
  const points = known.map((period, step) => `${2 + 96 * period / (counts.length - 1)},${26 - 24 * shares[step] / top}`);
  const label = `Share of the texts per ${timeline.unit}, from ${percent(shares[0] ?? 0)} to ${percent(shares.at(-1) ?? 0)}`;
  return svg("svg", { class: "spark", viewBox: "0 0 100 28", role: "img", "aria-label": label }, svg("polyline", { points: points.join(" ") }));
}

// Subjects down, categories across. `cell` gives a cell's words and how dark it is.
function crossTable(table, filter, places, cell, columns = [...table.values.keys()]) {
  const head = columns.map((column) => h("th", { scope: "col" },
    words(table.values[column]), h("small", {}, link({ [filter]: column, counted: 1 }, number(table.totals[column])))));
  const body = places.map((place) => h("tr", {}, h("th", { scope: "row" }, subjectLink(place)), columns.map((column) => {
    const [label, shade] = cell(place, column), count = table.counts[place][column];
    const style = `background: rgb(var(--heat) / ${0.55 * Math.min(1, shade)})`;
    return h("td", { style, title: counted(count, "text") }, label && link({ subject: clusters[place].id, [filter]: column }, label));
  })));
  return scrolling("Subjects by category", h("table", { class: "cross" }, h("thead", {}, h("tr", {}, h("td"), head)), h("tbody", {}, body)));
}
