const MARGIN = { left: 48, bottom: 24, top: 10 };

function frame(width, height, description, low, high, format) {
  const y = (value) => MARGIN.top + (height - MARGIN.top - MARGIN.bottom) * (1 - (value - low) / (high - low || 1));
  const chart = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": description });
  for (const value of [low, (low + high) / 2, high]) {
    chart.append(
      svg("line", { x1: MARGIN.left, x2: width, y1: y(value), y2: y(value) }),
      svg("text", { x: MARGIN.left - 8, y: y(value) + 4, "text-anchor": "end" }, format(value)),
    );
  }
  return [chart, y];
}

function volumeChart(counts, width, height) {
  const { periods, unit } = data.timeline;
  const peak = largest(counts), step = (width - MARGIN.left) / counts.length;
  const description = `Texts per ${unit}. The most were ${peak}, at ${periods[counts.indexOf(peak)]}.`;
  const [chart, y] = frame(width, height, description, 0, 2 * Math.ceil(peak / 2) || 2, number);
  const every = Math.ceil(120 / step);
  counts.forEach((count, place) => {
    const x = MARGIN.left + place * step, bar = { x, y: y(count), width: 0.82 * step, height: y(0) - y(count) };
    chart.append(svg("rect", bar, svg("title", {}, `${periods[place]}: ${number(count)}`)));
    if (place % every === 0 && x < width - 100) chart.append(svg("text", { x, y: height - 6 }, periods[place]));
  });
  return chart;
}

function scoreChart(width) {
  const { k, score } = data.kScores, best = score.indexOf(Math.max(...score));
  const description = `Score by number of clusters. It is highest at ${k[best]}.`;
  const [chart, y] = frame(width, 180, description, Math.min(...score), score[best], (value) => value.toFixed(2));
  const x = (count) => MARGIN.left + 8 + (width - MARGIN.left - 30) * Math.log(count / k[0]) / Math.log(k.at(-1) / k[0]);
  chart.append(
    svg("polyline", { points: k.map((count, place) => `${x(count)},${y(score[place])}`).join(" ") }),
    svg("circle", { cx: x(k[best]), cy: y(score[best]), r: 5 }),
  );
  let last = -Infinity;
  for (const count of k) {
    if (x(count) - last < 60) continue;
    chart.append(svg("text", { x: last = x(count), y: 174, "text-anchor": "middle" }, count));
  }
  return chart;
}

// Clusters down, values across. Shade is the value's share of the cluster, and each cell has its count.
function heatTable({ values, counts }, places, columns = values.map((_, column) => column)) {
  const head = h("tr", {}, h("th"), columns.map((c) => h("th", { scope: "col" }, h("span", { title: values[c] }, values[c]))));
  const rows = places.map((place) => {
    const own = counts[place], total = sum(own) || 1;
    const cells = columns.map((column) => {
      const share = own[column] / total;
      const style = `background: rgb(var(--heat) / ${share ** 0.7}); ${share > 0.6 ? "color: #fff" : ""}`;
      return share ? h("td", { style }, number(own[column])) : h("td");
    });
    return h("tr", {}, h("th", { scope: "row" }, data.clusters[place].name), cells);
  });
  const table = h("table", {}, h("thead", {}, head), h("tbody", {}, rows));
  return h("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": "Table of counts" }, table);
}
