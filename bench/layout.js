// The layout against Graphviz, both as wasm in one Chromium page.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "../tests/browser/support.js";

/** @typedef {{ columns: number[], edges: number[][] }} Graph */

/**
 * A seeded graph like an apply's: ten columns, with edges mostly to nearby nodes of the column before.
 * @type {(nodes: number, seed: number) => Graph}
 */
function graph(nodes, seed) {
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const rows = nodes / 10;
  const edges = new Map();
  for (let turn = 0; edges.size < 2 * nodes; turn++) {
    const isFirst = turn < nodes - rows;
    const to = rows + (isFirst ? turn : Math.floor(random() * (nodes - rows)));
    const column = Math.max(0, Math.floor(to / rows) - (isFirst || random() < 0.8 ? 1 : 2));
    const from = column * rows + (((to % rows) + rows + Math.floor(random() * 9) - 4) % rows);
    edges.set(`${from} ${to}`, [from, to]);
  }
  // Shuffled, so that the order of the input does not give the answer away.
  const order = [...Array(nodes).keys()]
    .map((node) => [random(), node])
    .sort((a, b) => a[0] - b[0])
    .map(([, node]) => node);
  const number = new Map(order.map((node, at) => [node, at]));
  return {
    columns: order.map((node) => Math.floor(node / rows)),
    edges: [...edges.values()].map((/** @type {number[]} */ edge) => edge.map((node) => Number(number.get(node)))),
  };
}

/**
 * Runs in the page. For each engine: its time, and each edge's height in every column that it touches.
 * @param {Graph} graph
 */
async function layOut({ columns, edges }) {
  const { ours, viz } = /** @type {any} */ (globalThis);
  const times = [0, 1, 2, 3, 4].map(() => {
    const start = performance.now();
    ours.layout(new Uint32Array(columns), new Uint32Array(edges.flat()));
    return performance.now() - start;
  });
  const heights = [...ours.layout(new Uint32Array(columns), new Uint32Array(edges.flat()))];
  const bends = heights.splice(columns.length);
  const own = edges.map(([from, to]) => [
    heights[from],
    ...bends.splice(0, columns[to] - columns[from] - 1),
    heights[to],
  ]);

  // Graphviz gets the same columns.
  const nodes = columns.map((_, node) => `n${node};`).join("");
  const dot = `digraph{rankdir=LR;node[shape=box];${nodes}${edges.map(([from, to]) => `n${from}->n${to}[minlen=${columns[to] - columns[from]}];`).join("")}}`;
  const start = performance.now();
  const result = viz.renderString(dot, { format: "json0" });
  const time = performance.now() - start;
  const drawing = JSON.parse(result);
  /** @type {number[][]} */
  const places = drawing.objects.map((/** @type {{ pos: string }} */ node) => node.pos.split(",").map(Number));
  const lefts = Object.fromEntries(columns.map((column, node) => [column, places[node][0]]));
  const splines = new Map(drawing.edges.map((/** @type {any} */ edge) => [`${edge.tail} ${edge.head}`, edge.pos]));
  const theirs = edges.map(([from, to]) => {
    const points = String(splines.get(`${from} ${to}`))
      .split(" ")
      .slice(1)
      .map((point) => point.split(",").map(Number));
    /** @type {number[][]} */
    const samples = [];
    for (let at = 0; at + 3 < points.length && columns[to] - columns[from] > 1; at += 3) {
      for (let t = 0; t <= 1; t += 0.02) {
        const weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3];
        samples.push(
          [0, 1].map((axis) => weights.reduce((sum, weight, index) => sum + weight * points[at + index][axis], 0)),
        );
      }
    }
    const nearest = (/** @type {number} */ x) =>
      samples.reduce((best, point) => (Math.abs(point[0] - x) < Math.abs(best[0] - x) ? point : best))[1];
    const between = [...Array(columns[to] - columns[from] - 1).keys()].map((step) =>
      nearest(lefts[columns[from] + 1 + step]),
    );
    return [places[from][1], ...between, places[to][1]];
  });
  return { ours: { time: times.sort((a, b) => a - b)[2], routes: own }, theirs: { time, routes: theirs } };
}

/** @type {(graph: Graph, routes: number[][]) => number} */
function crossings({ columns, edges }, routes) {
  const pieces = routes.flatMap((route, at) =>
    route.slice(1).map((end, step) => [columns[edges[at][0]] + step, route[step], end]),
  );
  return pieces.reduce(
    (count, a, at) =>
      count + pieces.slice(0, at).filter((b) => a[0] === b[0] && (a[1] - b[1]) * (a[2] - b[2]) < 0).length,
    0,
  );
}

/** @param {import("playwright-core").Browser} browser */
export async function compareLayouts(browser) {
  const page = await browser.newPage();
  // The generated script needs a page that has an address.
  await page.goto(pathToFileURL(join(ROOT, "target/bench")).href);
  await page.addScriptTag({ path: join(ROOT, "target/bench/layout.js") });
  const viz = `data:text/javascript;base64,${await readFile(new URL(import.meta.resolve("@viz-js/viz")), "base64")}`;
  const wasm = `data:application/wasm;base64,${await readFile(join(ROOT, "target/bench/layout_bg.wasm"), "base64")}`;
  await page.evaluate(`(async () => {
    await wasm_bindgen({ module_or_path: await (await fetch("${wasm}")).arrayBuffer() });
    Object.assign(globalThis, { ours: wasm_bindgen, viz: await (await import("${viz}")).instance() });
  })()`);
  const counts = { ours: 0, theirs: 0 };
  for (const small of [1, 2, 3, 4, 5].map((seed) => graph(200, seed))) {
    const { ours, theirs } = await page.evaluate(layOut, small);
    counts.ours += crossings(small, ours.routes) / 5;
    counts.theirs += crossings(small, theirs.routes) / 5;
  }
  const { ours, theirs } = await page.evaluate(layOut, graph(5000, 1));
  await page.close();
  return { counts, times: { ours: ours.time, theirs: theirs.time } };
}
