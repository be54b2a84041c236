// Prints rows of a Markdown table.

/** @type {(...cells: string[]) => void} */
export const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);

/** @param {string[]} names */
export function heading(...names) {
  console.log();
  row(...names);
  row(...names.map(() => "---"));
}

/** @type {(ours: number, base: number, unit: string) => string} */
export const ratio = (ours, base, unit) =>
  `${(ours / base).toFixed(2)}× (${ours.toFixed(0)} against ${base.toFixed(0)}${unit})`;
