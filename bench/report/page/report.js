// Fills the page from the data that html.cpp puts in it. Names come from users, so they only ever become text nodes.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const theme = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();

// Okabe and Ito's colours, which most colour-blind readers can tell apart.
const EXECUTOR_COLOURS = new Map([["thread", "#cc79a7"], ["fiber", "#009e73"], ["scalar", "#56b4e9"], ["loop", "#0072b2"]]);
const PEER_COLOURS = ["#e69f00", "#d55e00", "#a6761d"];
const BAR_HEIGHT = 22;
const AXIS_HEIGHT = 36;
const TEXT_GAP = 6;
const PHONE_WIDTH = 400;

function colourOf(name) {
  const peer = data.columns.filter((column) => column.role === "peer").findIndex((column) => column.name === name);
  return EXECUTOR_COLOURS.get(name) ?? PEER_COLOURS[peer % PEER_COLOURS.length] ?? "#8c959f";
}

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function formatSeconds(seconds) {
  const [factor, unit] = seconds >= 0.9995 ? [1, "s"] : seconds >= 0.9995e-3 ? [1e3, "ms"] : [1e6, "µs"];
  return `${Number((seconds * factor).toPrecision(3))} ${unit}`;
}

/** An axis with a line at each power of ten, wide enough for `values`. */
function logAxis(values, format) {
  const first = Math.floor(Math.log10(Math.min(...values) * 0.9));
  const last = Math.ceil(Math.log10(Math.max(...values)));
  const powers = Array.from({length: last - first + 1}, (_, index) => 10 ** (first + index));
  return {
    type: "logarithmic",
    min: powers[0],
    max: powers.at(-1),
    afterBuildTicks: (axis) => (axis.ticks = powers.map((value) => ({value}))),
    ticks: {callback: format, maxRotation: 0},
  };
}

/** Left to itself, Chart.js gives such an axis too little of a narrow chart, and cuts the text off. */
function textAxis(labels) {
  const afterFit = (scale) => {
    scale.ctx.font = Chart.helpers.toFont(Chart.defaults.font).string;
    scale.width = TEXT_GAP + Math.max(...labels.map((label) => scale.ctx.measureText(label).width));
  };
  return {type: "category", labels, grid: {display: false, drawTicks: false}, ticks: {autoSkip: false}, afterFit};
}

function addChart(parent, height, description, configuration) {
  const frame = add(parent, "div", {className: "chart"});
  frame.style.height = `${height}px`;
  return new Chart(add(frame, "canvas", {role: "img", ariaLabel: description}), configuration);
}

/** Each bar has its column's name and label, a value or null, and a text that is shown to the right of the chart. */
function addBars(parent, bars, axis) {
  const dataset = {data: bars.map((bar) => bar.value), backgroundColor: bars.map((bar) => colourOf(bar.name))};
  const names = textAxis(bars.map((bar) => bar.label));
  const texts = {...textAxis(bars.map((bar) => bar.text)), axis: "y", position: "right", offset: true};
  addChart(parent, bars.length * BAR_HEIGHT + AXIS_HEIGHT, bars.map((bar) => `${bar.label}: ${bar.text}`).join(", "), {
    type: "bar",
    data: {labels: names.labels, datasets: [dataset]},
    options: {
      indexAxis: "y",
      events: [],
      plugins: {legend: {display: false}},
      scales: {x: axis, y: names, texts},
    },
  });
}

function addCard(section, title, summary) {
  const card = add(section.querySelector(".cards"), "div", {className: "card"});
  add(card, "h3", {textContent: title});
  add(card, "p", {textContent: summary});
  return card;
}

const secondsOf = (rows) => rows.flatMap((row) => row.cells.map((cell) => cell.seconds)).filter((seconds) => seconds > 0);

function showVerdict(section) {
  const [lead, ...rest] = data.verdict;
  add(section, "p", {className: "lead", textContent: lead ?? "No two columns have a result in common to compare."});
  const list = add(section, "ul");
  rest.forEach((sentence) => add(list, "li", {textContent: sentence}));
  if (data.speeds.length > 0) {
    add(section, "h3", {textContent: "Speed by geometric mean: longer is faster"});
    addBars(section, data.speeds.map((bar) => ({...bar, value: bar.length})), {display: false, min: 0, max: 1});
  }
}

function showTimes(section) {
  const rows = data.rows.filter((row) => row.section !== "sweep");
  section.hidden = secondsOf(rows).length === 0;
  for (const row of rows) {
    const seconds = secondsOf(rows.filter((other) => other.section === row.section));
    const bars = row.cells
      .map((cell, index) => ({...cell, ...data.columns[index], value: cell.seconds || null}))
      .filter((bar) => bar.outcome !== "absent");
    if (seconds.length > 0) {
      addBars(addCard(section, row.name, row.summary), bars, logAxis(seconds, formatSeconds));
    }
  }
}

function showSweep(section, points) {
  const {name, summary} = points[0];
  const datasets = data.columns
    .map((column, index) => ({
      label: column.label,
      data: points.map((point) => point.cells[index].seconds || null),
      borderColor: colourOf(column.name),
      backgroundColor: colourOf(column.name),
    }))
    .filter((line) => line.data.some(Boolean));
  addChart(addCard(section, `Time against ${summary}`, name), 300, `Time against ${summary}`, {
    type: "line",
    data: {labels: points.map((point) => point.parameter), datasets},
    options: {
      interaction: {mode: "index", intersect: false},
      plugins: {
        legend: {labels: {boxWidth: 12}},
        tooltip: {callbacks: {label: (item) => `${item.dataset.label}: ${formatSeconds(item.raw)}`}},
      },
      scales: {x: {title: {display: true, text: summary}}, y: logAxis(secondsOf(points), formatSeconds)},
    },
  });
}

function showSweeps(section) {
  const points = data.rows.filter((row) => row.section === "sweep");
  const names = new Set(points.filter((point) => secondsOf([point]).length > 0).map((point) => point.name));
  section.hidden = names.size === 0;
  names.forEach((name) => showSweep(section, points.filter((point) => point.name === name)));
}

function showTable(section, table, open) {
  const details = add(section, "details", {open});
  add(details, "summary", {textContent: table.title});
  const element = add(add(details, "div", {className: "scroll"}), "table");
  for (const [tag, lines] of [["thead", [table.header]], ["tbody", table.body], ["tfoot", table.footer]]) {
    const part = add(element, tag);
    for (const line of lines) {
      const row = add(part, "tr");
      for (const text of line) {
        add(row, tag === "thead" ? "th" : "td", {textContent: text, className: /^(WRONG|FAILED)$/.test(text) ? "fault" : ""});
      }
    }
  }
}

function showNotes(section) {
  section.hidden = data.notes.length === 0;
  data.notes.forEach((note) => add(section.querySelector("ul"), "li", {textContent: note}));
}

function showMachine(list) {
  for (const {name, value} of data.facts) {
    add(list, "dt", {textContent: name});
    add(list, "dd", {textContent: value});
  }
}

Object.assign(Chart.defaults, {animation: false, maintainAspectRatio: false, color: theme("--text"), borderColor: theme("--line")});
Chart.defaults.font.size = innerWidth < PHONE_WIDTH ? 11 : 12;
showVerdict(document.getElementById("verdict"));
showTimes(document.getElementById("times"));
showSweeps(document.getElementById("sweeps"));
data.tables.forEach((table) => showTable(document.getElementById("tables"), table, true));
data.details.forEach((table) => showTable(document.getElementById("tables"), table, false));
showNotes(document.getElementById("notes"));
showMachine(document.querySelector("#machine dl"));
