// @ts-check
// All that has been chosen and played in one file. It outlives a reloading of the page.
/** @import { Act, Pair } from "./answers.js" */

const STORE = "ludus-workbench-1:";

export const freshSeed = () => Math.floor(Math.random() * 1_000_000);

/** @param {string} file */
const fresh = (file) => ({
  setup: { file, choose: /** @type {Pair[]} */ ([]), set: /** @type {Pair[]} */ ([]) },
  seed: freshSeed(),
  seats: ["human", "skilled"],
  own_throws: false,
  shows_tracks: false,
  /** They may run on past what the present rules allow, so that changing back loses nothing. */
  acts: /** @type {Act[]} */ ([]),
});

export const sitting = fresh("");

/** @param {string} file */
export function sitAt(file) {
  Object.assign(sitting, fresh(file), JSON.parse(sessionStorage.getItem(STORE + file) ?? "{}"));
}

export const keep = () => sessionStorage.setItem(STORE + sitting.setup.file, JSON.stringify(sitting));

/**
 * The pairs with this one last. Without a value, the name is taken out.
 * @type {(pairs: Pair[], name: string, value: string) => Pair[]}
 */
export function withPair(pairs, name, value) {
  const others = pairs.filter(([known]) => known !== name);
  return value ? [...others, [name, value]] : others;
}
