// What ten times the plan costs the command, for each shape of plan in each format.

import { BINARY } from "../tests/browser/support.js";
import { cost, inputs, printed } from "./command.js";
import { OTHERS } from "./shapes/others.js";
import { RULES } from "./shapes/rules.js";
import { heading, row } from "./table.js";

const SIZES = [1000, 10_000];
const MOST = 12;
/** A time over the target is measured this often again, since a busy machine can cause it. */
const REPEATS = 5;
const MEASURES = /** @type {const} */ (["time", "memory", "output"]);
const REPORTS = ["json", "text", "markdown", "sarif", "html"];
const FORMATS = {
  ...Object.fromEntries(REPORTS.map((name) => [name, ["report", "--format", name]])),
  link: ["link", "--base-url", "https://plans.example/", "--max-length", "1000000000"],
  moved: ["moved"],
};

/**
 * For each format, how many times each measure grew.
 * @param {string} group A rule's name, or another part of the product.
 * @param {import("./shapes/draft.js").Shape} shape
 */
function growth(group, shape) {
  const [small, large] = SIZES.map((size) => inputs(String(size), shape(size)));
  return Object.entries(FORMATS).map(([format, words]) => {
    /** @param {number} runs */
    const measure = (runs) => {
      const [before, after] = [small, large].map((files) => cost(BINARY, [...words, ...files], runs));
      const [time, memory, output] = MEASURES.map((key) => after[key] / (before[key] || 1));
      return { format, time, memory, output, milliseconds: after.time };
    };
    const first = measure(1);
    if (format === "json" && group in RULES && !new RegExp(`"rule": ?"${group}"`).test(printed()))
      throw new Error(`A shape for ${group} does not raise it`);
    return first.time > MOST ? measure(REPEATS) : first;
  });
}

/** @param {RegExp} wanted The shapes to measure. */
export function printGrowth(wanted) {
  heading("Shape", "Slowest at 10,000", "Time", "Memory", "Output");
  for (const [group, shapes] of Object.entries({ ...RULES, ...OTHERS })) {
    for (const [name, shape] of Object.entries(shapes).filter(([name]) => wanted.test(`${group}: ${name}`))) {
      const formats = growth(group, shape);
      /** @param {"milliseconds" | (typeof MEASURES)[number]} key */
      const worst = (key) => formats.reduce((one, other) => (other[key] > one[key] ? other : one));
      const grown = MEASURES.map((key) => {
        const { format, [key]: times } = worst(key);
        return `${times.toFixed(1)}×${times > MOST ? ` in ${format}, over ${MOST}×` : ""}`;
      });
      row(`${group}: ${name}`, `${worst("milliseconds").milliseconds.toFixed(0)} ms`, ...grown);
    }
  }
}
