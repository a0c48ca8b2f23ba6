// The report's map: colours it, finds rows, and shows a unit's rows. Users' text reaches the page
// only as text nodes.
"use strict";

/**
 * @typedef {{name: string, cells: (number | string | null)[]}} Column
 * @typedef {{all: number, index: number[], name: string[], unit: (number | null)[],
 *   misfit: (number | null)[], labels: Column[], values: Column[]}} Rows The listed rows.
 * @typedef {{name: string, shares: number[]}} Curve A scale, and each unit's place along it.
 * @typedef {{feature: number, name: string, curve?: Curve, digits: number,
 *   values: number[]}} Plane A feature's value at each unit.
 * @typedef {{name: string, classes: string[], commonest: (number | null)[]}} Classes
 * @typedef {{rows: Rows, planes: Plane[], classes: Classes[],
 *   units: {hits: number[], cluster: number[], names: string[], colours: string[],
 *     height: number[], darkest: number, typical: string[]},
 *   colours: {empty: string, heat: string[], shade: string[], groups: string[]}}} Data
 * @typedef {{name: string, colour: (unit: number) => string, text: (unit: number) => string,
 *   legend: () => HTMLElement[]}} Layer
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Data} */
const { rows, planes, classes, units, colours } = JSON.parse(byId("data").textContent ?? "");
const search = /** @type {HTMLInputElement} */ (byId("search"));
const layerChoice = /** @type {HTMLSelectElement} */ (byId("layer"));
const shapes = /** @type {SVGGraphicsElement[]} */ ([...document.querySelectorAll("[data-unit]")]);
const tiles = shapes.filter((shape) => byId("lattice").contains(shape));
const everyRow = rows.index.map((_, row) => row);
const mostShown = 200;

/** @type {number | null} */
let chosenUnit = null;

/**
 * @param {string} tag
 * @param {(Node | string)[]} children
 * @param {Record<string, string>} attributes
 */
function element(tag, children = [], attributes = {}) {
  const made = document.createElement(tag);
  made.append(...children);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

/** @param {number | string | null | undefined} value */
function shown(value, digits = 15) {
  if (typeof value !== "number") return value || "–";
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e15)) return value.toExponential(2);
  const precision = size < 10 ** digits ? { maximumSignificantDigits: digits } : {};
  return value.toLocaleString("en", { useGrouping: size >= 1e4, ...precision });
}

/** @param {number} count */
const rowCount = (count) => `${count.toLocaleString("en")} row${count === 1 ? "" : "s"}`;

/** @param {number} group */
const groupColour = (group) => colours.groups[group % colours.groups.length];

/** @param {string} colour */
const swatch = (colour) => element("i", [], { class: "swatch", style: `background:${colour}` });

// Layers

/**
 * @param {string} name
 * @param {number[]} values
 * @param {string[]} ramp
 * @param {Curve} [curve] Unless the scale is straight.
 * @returns {Layer}
 */
function scaleLayer(name, values, ramp, digits = 3, curve = undefined, ceiling = Infinity) {
  const least = values.reduce((a, b) => Math.min(a, b));
  const highest = values.reduce((a, b) => Math.max(a, b));
  const greatest = Math.min(highest, ceiling);
  const share = (/** @type {number} */ value) => (value - least) / (greatest - least || 1);
  const shares = curve?.shares ?? values.map((value) => Math.max(Math.min(share(value), 1), 0));
  const last = ramp.length - 1;
  return {
    name,
    colour: (unit) => ramp[Math.round(shares[unit] * last)],
    text: (unit) => shown(values[unit], digits),
    legend: () => [
      element("b", [curve ? `${name} (${curve.name} scale)` : name]),
      element("span", [shown(least, digits)]),
      element("i", [], { class: "ramp", style: `background:linear-gradient(90deg,${ramp})` }),
      element("span", [shown(greatest, digits) + (highest > 1.01 * greatest ? " or more" : "")]),
    ],
  };
}

/**
 * @param {string} name
 * @param {(number | null)[]} groups
 * @param {string[]} names
 * @returns {Layer}
 */
function groupLayer(name, groups, names, colourOf = groupColour) {
  return {
    name,
    colour: (unit) => (groups[unit] === null ? colours.empty : colourOf(groups[unit])),
    text: (unit) => names[groups[unit] ?? -1] ?? "none",
    legend: () =>
      names.slice(0, 40).map((text, i) => element("span", [swatch(colourOf(i)), text])),
  };
}

/** @type {Map<string, Layer>} */
const layers = new Map();

/**
 * @param {string} title
 * @param {[string, Layer][]} entries
 */
function offerLayers(title, entries) {
  const options = entries.map(([key, layer]) => element("option", [layer.name], { value: key }));
  for (const [key, layer] of entries) layers.set(key, layer);
  if (options.length > 0) layerChoice.append(element("optgroup", options, { label: title }));
}

const currentLayer = () => /** @type {Layer} */ (layers.get(layerChoice.value));

function paint() {
  const layer = currentLayer();
  for (const shape of shapes) {
    const colour = layer.colour(Number(shape.dataset.unit));
    // Small tiles are outlined in their own colour.
    if (shape.getAttribute("stroke") === shape.getAttribute("fill") && shapes.length > 2000) {
      shape.setAttribute("stroke", colour);
    }
    shape.setAttribute("fill", colour);
  }
  byId("legend").replaceChildren(...layer.legend());
}

// Marks on the map

/** @param {SVGGraphicsElement} tile */
function centreOf(tile) {
  if (tile instanceof SVGCircleElement) {
    return { x: tile.cx.baseVal.value, y: tile.cy.baseVal.value, radius: tile.r.baseVal.value };
  }
  const corners = [.../** @type {SVGPolygonElement} */ (tile).points];
  const x = corners.reduce((sum, corner) => sum + corner.x, 0) / corners.length;
  const y = corners.reduce((sum, corner) => sum + corner.y, 0) / corners.length;
  const toSides = corners.map((a, i) => {
    const b = corners[(i + 1) % corners.length];
    return Math.hypot((a.x + b.x) / 2 - x, (a.y + b.y) / 2 - y);
  });
  return { x, y, radius: Math.min(...toSides) };
}

const centres = tiles.map(centreOf);

function drawDots() {
  const most = units.hits.reduce((a, b) => Math.max(a, b), 1);
  const circles = centres.map(({ x, y, radius }, unit) => {
    const r = 0.5 * radius * Math.sqrt(units.hits[unit] / most);
    return r > 0 ? `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0` : "";
  });
  const dots = document.createElementNS(tiles[0].namespaceURI, "path");
  dots.setAttribute("d", circles.join(""));
  dots.setAttribute("class", "dots");
  tiles[tiles.length - 1].after(dots);
  const box = /** @type {HTMLInputElement} */ (byId("dots"));
  const update = () => dots.setAttribute("visibility", box.checked ? "visible" : "hidden");
  box.checked = tiles.length <= 1000;
  box.addEventListener("change", update);
  update();
}

/** @param {number | null} unit */
function outline(unit) {
  chosenUnit = unit;
  for (const mark of document.querySelectorAll(".chosen")) mark.remove();
  for (const shape of shapes.filter((each) => Number(each.dataset.unit) === unit)) {
    for (const kind of ["chosen halo", "chosen"]) {
      const mark = /** @type {SVGElement} */ (shape.cloneNode());
      mark.removeAttribute("data-unit");
      mark.setAttribute("class", kind);
      shape.parentNode?.append(mark);
    }
  }
}

/** @param {(unit: number) => boolean} isLit */
function light(isLit) {
  for (const shape of shapes) shape.classList.toggle("dimmed", !isLit(Number(shape.dataset.unit)));
}

// The panel

/** @param {number} unit A unit of dissimilarities is named by its most typical row. */
const typicalOf = (unit) => (units.typical.length > 0 ? ` (${units.typical[unit]})` : "");

/** @param {number} unit */
function unitText(unit) {
  const cluster = units.cluster.length > 0 ? `, in cluster ${units.cluster[unit]}` : "";
  return `Unit ${unit}${typicalOf(unit)}${cluster}`;
}

/**
 * @param {string[]} head
 * @param {string[][]} body
 */
function table(head, body) {
  /** @param {string[]} cells */
  const line = ([name, ...cells]) =>
    element("tr", [
      element("th", [name], { scope: "row" }),
      ...cells.map((cell) => element("td", [cell])),
    ]);
  const names = head.map((name) => element("th", [name]));
  return element("table", [
    element("thead", [element("tr", names)]),
    element("tbody", body.map(line)),
  ]);
}

/** @param {number} row */
function rowItem(row) {
  const unit = rows.unit[row];
  const parts = [
    element("bdi", [rows.name[row]]),
    element("small", [unit === null ? "no unit" : `unit ${unit}`]),
  ];
  if (unit !== null && units.cluster.length > 0) {
    parts.unshift(swatch(units.colours[units.cluster[unit]]));
  }
  return element("li", [element("button", parts, { type: "button", "data-listed": `${row}` })]);
}

/**
 * @param {string} subject
 * @param {number[]} found
 * @param {number} all How many there are, listed or not.
 */
function listRows(subject, found, all) {
  const count = Math.min(found.length, mostShown);
  byId("status").textContent = `${subject}: ${rowCount(all)}${count < all ? `, ${count} shown` : ""}`;
  byId("rows").replaceChildren(...found.slice(0, count).map(rowItem));
  byId("rows").scrollTop = 0;
  byId("details").replaceChildren();
}

/** @param {number} row */
function showRow(row) {
  const unit = rows.unit[row];
  outline(unit);
  for (const button of byId("rows").querySelectorAll("button")) {
    button.ariaCurrent = Number(button.dataset.listed) === row ? "true" : null;
  }
  const body = [...rows.labels, ...rows.values].map(({ name, cells }, i) => {
    const plane = i < rows.labels.length ? undefined : planes.find((each) => each.name === name);
    return [name, shown(cells[row]), plane && unit !== null ? shown(plane.values[unit], plane.digits) : ""];
  });
  const place = unit === null ? "It has no unit" : `${unitText(unit)}. Misfit ${rows.misfit[row]}`;
  byId("details").replaceChildren(
    element("h3", [rows.name[row]]),
    element("p", [`Row ${rows.index[row] + 1}. ${place}.`], { class: "quiet" }),
    table(["Column", "Row", "Its unit"], body),
  );
}

/** @param {number[]} found */
const typicalFirst = (found) => found.sort((a, b) => (rows.misfit[a] ?? 0) - (rows.misfit[b] ?? 0));

/** @param {number} unit */
function showUnit(unit) {
  search.value = "";
  light(() => true);
  outline(unit);
  const found = everyRow.filter((row) => rows.unit[row] === unit);
  listRows(unitText(unit), typicalFirst(found), units.hits[unit]);
  const body = planes.map(({ name, values, digits }) => [name, shown(values[unit], digits)]);
  if (body.length > 0) byId("details").append(table(["Feature", "Prototype"], body));
}

/** @param {number} cluster */
function showCluster(cluster) {
  /** @param {number | null} unit */
  const isOwn = (unit) => unit !== null && units.cluster[unit] === cluster;
  search.value = "";
  light(isOwn);
  outline(null);
  const all = units.hits.reduce((sum, hits, unit) => sum + (isOwn(unit) ? hits : 0), 0);
  const found = everyRow.filter((row) => isOwn(rows.unit[row]));
  listRows(`Cluster ${cluster} (${units.names[cluster]})`, typicalFirst(found), all);
}

/** @param {string} text */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

const names = rows.name.map(folded);
const words = everyRow.map((row) => folded(rows.labels.map(({ cells }) => cells[row]).join("\n")));

// A whole name comes first, then the start of one, then any part of any label.
function find() {
  const query = folded(search.value.trim());
  outline(null);
  if (query === "") {
    light(() => true);
    listRows("The whole table", everyRow, rows.all);
    return;
  }
  const index = Number(query.replace(/^row\s*/, "")) - 1;
  const ranks = everyRow.map((row) => {
    if (names[row] === query || rows.index[row] === index) return 0;
    if (names[row].startsWith(query)) return 1;
    return words[row].includes(query) ? 2 : 3;
  });
  const found = everyRow.filter((row) => ranks[row] < 3).sort((a, b) => ranks[a] - ranks[b]);
  const lit = new Set(found.map((row) => rows.unit[row]));
  light((unit) => lit.size < 2 || lit.has(unit));
  listRows("Found", found, found.length);
  if (found.length === 1 || ranks[found[0]] === 0) showRow(found[0]);
}

// Events

/** @type {Record<string, number[]>} */
const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * The nearest unit in a direction, with a step aside counting double.
 * @param {number} from
 * @param {number[]} direction
 */
function stepFrom(from, [dx, dy]) {
  let best = { unit: from, cost: Infinity };
  centres.forEach(({ x, y }, unit) => {
    const along = (x - centres[from].x) * dx + (y - centres[from].y) * dy;
    const aside = (x - centres[from].x) * dy - (y - centres[from].y) * dx;
    const cost = Math.hypot(along, 2 * aside);
    if (along > 0.05 && cost < best.cost) best = { unit, cost };
  });
  return best.unit;
}

/** @param {KeyboardEvent} event */
function onMapKey(event) {
  const isStep = event.key in arrows;
  if (event.key === "Escape") {
    find();
  } else if (isStep || event.key === "Enter" || event.key === " ") {
    event.preventDefault();
    showUnit(chosenUnit !== null && isStep ? stepFrom(chosenUnit, arrows[event.key]) : (chosenUnit ?? 0));
  }
}

/** @param {HTMLElement} target Takes the focus, so that the keyboard follows the eye. */
function goTo(target) {
  byId("explore").scrollIntoView();
  target.focus();
}

/** @param {MouseEvent} event */
function onClick(event) {
  const target = /** @type {Element} */ (event.target).closest("button, [data-unit]");
  const { unit, listed, row, cluster, feature } = /** @type {HTMLElement?} */ (target)?.dataset ?? {};
  if (unit) showUnit(Number(unit));
  if (listed) showRow(Number(listed));
  if (row) {
    const found = rows.index.indexOf(Number(row));
    showUnit(rows.unit[found] ?? 0);
    showRow(found);
  }
  if (cluster) showCluster(Number(cluster));
  if (row || cluster) goTo(byId("lattice"));
  if (feature && layers.has(`feature-${feature}`)) {
    layerChoice.value = `feature-${feature}`;
    paint();
    goTo(layerChoice);
  }
}

/** @param {MouseEvent} event */
function onPoint(event) {
  const unit = /** @type {HTMLElement} */ (event.target).dataset?.unit;
  const layer = currentLayer();
  /** @type {HTMLElement} */ (event.currentTarget).title = unit
    ? `Unit ${unit}${typicalOf(Number(unit))}: ${rowCount(units.hits[Number(unit)])}\n${layer.name}: ${layer.text(Number(unit))}`
    : "";
}

const clusterNames = units.names.map((name, cluster) => `${cluster}: ${name}`);
/** @type {[string, Layer][]} */
const ofTheMap = [
  ["clusters", groupLayer("Clusters", units.cluster, clusterNames, (i) => units.colours[i])],
  [
    "umatrix",
    scaleLayer("Distance to neighbours", units.height, colours.shade, 3, undefined, units.darkest),
  ],
  ["hits", scaleLayer("Rows", units.hits, colours.shade)],
];
offerLayers("The map", ofTheMap.slice(clusterNames.length > 0 ? 0 : 1));
offerLayers(
  "Commonest label",
  classes.map((each, i) => [`label-${i}`, groupLayer(each.name, each.commonest, each.classes)]),
);
offerLayers(
  "Features",
  planes.map(({ feature, name, values, digits, curve }) => [
    `feature-${feature}`,
    scaleLayer(name, values, colours.heat, digits, curve),
  ]),
);
layerChoice.addEventListener("change", paint);
search.addEventListener("input", find);
search.addEventListener("keydown", (event) => {
  if (event.key === "Enter") byId("rows").querySelector("button")?.click();
});
byId("lattice").addEventListener("keydown", onMapKey);
document.addEventListener("click", onClick);
for (const picture of document.querySelectorAll("#lattice, #ground")) {
  /** @type {HTMLElement} */ (picture).addEventListener("mouseover", onPoint);
}
drawDots();
paint();
find();
