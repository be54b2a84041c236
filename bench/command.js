// Measurements of the built command.

import { spawnSync } from "node:child_process";
import { closeSync, mkdirSync, openSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../tests/browser/support.js";

export const FOLDER = join(ROOT, "target/bench");
/** A shape that grows per pair would run for hours. */
const PATIENCE_SECONDS = 20;

/** @typedef {{ time: number, cpu: number, memory: number, output: number }} Cost In milliseconds and bytes. */

/**
 * The least of several runs, since other work on the machine only ever adds to it.
 * @param {string} binary
 * @param {string[]} words
 * @param {number} runs
 * @returns {Cost}
 */
export function cost(binary, words, runs) {
  const [printed, measured] = [join(FOLDER, "output"), join(FOLDER, "usage")];
  const costs = Array.from({ length: runs }, () => {
    const output = openSync(printed, "w");
    const limited = ["-c", `ulimit -t ${PATIENCE_SECONDS}; exec "$@"`, "sh", binary, ...words];
    const start = performance.now();
    const { status, stderr } = spawnSync(
      process.env.GNU_TIME ?? "time",
      ["-f", "%U %S %M", "-o", measured, "sh", ...limited],
      {
        stdio: ["ignore", output, "pipe"],
      },
    );
    const time = performance.now() - start;
    closeSync(output);
    if (status !== 0) throw new Error(`planscope ${words.join(" ")} ended with ${status}: ${stderr}`);
    const [user, system, kilobytes] = readFileSync(measured, "utf8").split(" ").map(Number);
    return { time, cpu: 1000 * (user + system), memory: 1024 * kilobytes, output: statSync(printed).size };
  });
  /** @param {keyof Cost} key */
  const least = (key) => Math.min(...costs.map((one) => one[key]));
  return { time: least("time"), cpu: least("cpu"), memory: least("memory"), output: least("output") };
}

/** What the last run printed. */
export const printed = () => readFileSync(join(FOLDER, "output"), "utf8");

/**
 * Writes a shape's files, and gives the arguments that name them.
 * @param {string} name
 * @param {import("./shapes/draft.js").Files} files
 */
export function inputs(name, files) {
  const folder = join(FOLDER, name);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const [file, content] of Object.entries(files)) writeFileSync(join(folder, file), content);
  return [folder, ...("planscope.toml" in files ? ["--config", join(folder, "planscope.toml")] : [])];
}
