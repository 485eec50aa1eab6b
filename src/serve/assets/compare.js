// @ts-check
// Two readings side by side.
/** @import { Act, Compared, Crux, Parting } from "./answers.js" */

import { clause, passages } from "./grounds.js";
import { button, field, fill, make, option, part, plate } from "./page.js";
import { account } from "./play.js";
import { ask, troubleNotice } from "./server.js";
import { sitting, withPair } from "./sitting.js";
import { Work } from "./work.js";

/** @typedef {(crux: string, reading: string, acts: Act[]) => void} PlayOn */

/** @type {Crux[]} */
let cruxes = [];
let latest = 0;
const work = new Work("comparing");

/**
 * What was compared before is cleared, since it was played under other rules.
 * @type {(open: Crux[], wanted?: string) => void}
 */
export function offerCruxes(open, wanted = field("crux").value) {
  cruxes = open.filter((crux) => crux.readings.length > 1);
  latest++;
  work.stop();
  part("wish").hidden = cruxes.length === 0;
  fill("crux", ...cruxes.map(({ name }) => option(name, name, wanted)));
  fill("comparison");
  offerReadings();
}

function offerReadings() {
  const crux = cruxes.find(({ name }) => name === field("crux").value);
  const readings = crux?.readings ?? [];
  fill("first", ...readings.map(({ name }) => option(name, name, readings.find((it) => it.is_chosen)?.name)));
  fill("second", ...readings.map(({ name }) => option(name, name, readings.find((it) => !it.is_chosen)?.name)));
  fill("progress", crux?.question ?? "This file has no rival readings to compare.");
}

/** @param {PlayOn} playOn */
export function listenToCompare(playOn) {
  part("crux").addEventListener("change", () => offerCruxes(cruxes));
  part("wish").addEventListener("submit", async (event) => {
    event.preventDefault();
    const [crux, ...readings] = ["crux", "first", "second"].map((id) => field(id).value);
    const [games, turn] = [field("games").valueAsNumber, ++latest];
    fill("progress", `Playing ${games} games under each reading…`);
    const sections = await work.ask("compare", { setup: sitting.setup, crux, readings, games }, () => offerCruxes(cruxes)).then(
      (compared) => [...clauses(compared, crux), ...parting(compared, crux, playOn), ...figures(compared, games)],
      (error) => [troubleNotice(error)],
    );
    if (turn !== latest) return;
    fill("progress", cruxes.find(({ name }) => name === crux)?.question ?? "");
    fill("comparison", ...sections);
  });
}

/** @type {(compared: Compared, name: string) => HTMLElement[]} */
function clauses({ sides }, name) {
  const crux = cruxes.find((it) => it.name === name);
  const columns = sides.map((side) =>
    make("section", {},
      make("h3", {}, make("i", { dir: "auto" }, side.name)),
      make("p", { dir: "auto" }, crux?.readings.find((it) => it.name === side.name)?.summary ?? ""),
      side.clauses.length === 0 && make("p", { class: "note" }, "It has no clause that the other lacks."),
      ...side.clauses.map(clause)));
  const quoted = passages(...(crux ? [crux.support] : []), ...sides.flatMap((side) => side.clauses));
  return [
    make("h2", {}, "The clauses that differ"),
    make("div", { class: "columns" }, ...columns),
    ...(quoted.length ? [make("details", {}, make("summary", {}, "The passages"), ...quoted)] : []),
  ];
}

/** @type {(compared: Compared, crux: string, playOn: PlayOn) => HTMLElement[]} */
function parting({ sides, parting: game, alike_in }, crux, playOn) {
  const heading = make("h2", {}, "Where they part");
  if (!game) {
    return [heading, make("p", {}, alike_in
      ? `There was no difference in ${alike_in} games. The rules are not the same, so a rarer position may yet part them.`
      : "The two come to the same rules, so no game can tell them apart.")];
  }
  const branches = game.branches.map((branch, side) =>
    make("section", {},
      make("p", {}, "Under ", make("i", { dir: "auto" }, sides[side].name), `, ${game.accounts[side]}`),
      plate(branch.board),
      make("p", { class: "note" }, branch.responsible.length > 0 && `By ${branch.responsible.map((it) => it.name).join(", ")}.`),
      button("Play on under this reading", () => playOn(crux, sides[side].name, game.acts))));
  return [
    heading,
    make("p", {}, game.frequency),
    ...(game.agreed ? [stepper(game, crux, sides[0].name)] : []),
    make("p", {}, game.scene),
    make("div", { class: "columns partings" }, ...branches),
  ];
}

/**
 * The game up to the parting, a move at a time.
 * @type {(game: Parting, crux: string, reading: string) => HTMLElement}
 */
function stepper(game, crux, reading) {
  const setup = { ...sitting.setup, choose: withPair(sitting.setup.choose, crux, reading) };
  const afterMoves = game.acts.slice(0, game.agreed).flatMap((act, at) => ("move" in act ? [at + 1] : []));
  const stops = [...new Set([0, ...afterMoves, game.agreed])];
  const [counter, figure] = [make("output"), make("figure", { "aria-live": "polite" })];
  let current = 0;
  /** @param {number} wanted */
  const show = async (wanted) => {
    const stop = (current = Math.min(Math.max(wanted, 0), stops.length - 1));
    const shown = await ask("play", { setup, acts: game.acts.slice(0, stops[stop]) }).then(
      ({ board, lines }) => [plate(board), make("figcaption", {}, ...(account(lines).at(-1)?.childNodes ?? ["The start."]))],
      (error) => [troubleNotice(error)],
    );
    if (stop !== current) return;
    counter.value = `Step ${stop + 1} of ${stops.length}`;
    figure.replaceChildren(...shown);
  };
  show(stops.length);
  const controls = make("div", { class: "stepper", role: "group", "aria-label": "Steps of the game" },
    button("First", () => show(0)), button("Back", () => show(current - 1)), counter,
    button("Next", () => show(current + 1)), button("Last", () => show(stops.length)));
  return make("div", {}, controls, figure);
}

/** @type {(compared: Compared, games: number) => HTMLElement[]} */
function figures({ sides, effects, rough_warning, plots, has_one_game, caveat, command }, games) {
  const drawn = plots.map(([title, svg]) => {
    const [name, ...meaning] = title.split(": ");
    const caption = make("figcaption", {}, make("b", {}, name), " ", make("span", { class: "note" }, meaning.join(": ")));
    return make("figure", {}, caption, plate(svg));
  });
  return [
    make("h2", {}, "What they do to the game"),
    make("p", {}, make("i", { dir: "auto" }, sides[1].name), ` ${effects}.`),
    make("p", { class: "note" },
      `Each reading played ${games} random games. A dot is the mean and its line the 95% interval. `,
      has_one_game && "Under at least one reading no throw or choice had an alternative, so its figures are exact. ",
      rough_warning !== null && `${rough_warning} `, caveat),
    make("div", { class: "plates plots" }, ...drawn),
    make("p", { class: "note command" }, "To work this out again: ", make("code", {}, command)),
  ];
}
