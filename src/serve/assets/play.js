// @ts-check
// The game in progress.
/** @import { Line, Offer, Played, Step } from "./answers.js" */

import { listenToBoard, markSquares, showBoard } from "./board.js";
import { explanation } from "./grounds.js";
import { button, capitalised, field, fill, make, message, part } from "./page.js";
import { troubleNotice } from "./server.js";
import { freshSeed, keep, sitting } from "./sitting.js";
import { Work } from "./work.js";

/** Milliseconds in which to see one move before an agent makes the next. */
const BEAT = 550;

/** @type {Played | undefined} */
let shown;
/** @type {number[]} */
let picked = [];
let [latest, timer, isPaused] = [0, 0, false];

const work = new Work("learning");

const isAsking = () => part("play").ariaBusy === "true";

/** Abandons whatever has been asked or is about to be. */
export function halt() {
  clearTimeout(timer);
  work.stop();
  part("play").ariaBusy = "false";
  return ++latest;
}

/**
 * Shows the game under the present rules, after one more step if one is given.
 * @param {Step} [step]
 */
export async function play(step) {
  const turn = halt();
  const acts = step && shown ? shown.acts : sitting.acts;
  part("play").ariaBusy = "true";
  const played = await work.ask("play", { ...sitting, acts, step }, () => goTo(sitting.acts, true)).catch((error) => {
    if (turn === latest) fill("refusal", troubleNotice(error));
  });
  if (turn !== latest) return;
  part("play").ariaBusy = "false";
  if (!played) return;
  if (step && !played.refusal && !played.interruption) sitting.acts = played.acts;
  keep();
  shown = played;
  // A piece that cannot move stays picked, so that a second click can ask about one move of it.
  const mayGoOn = picked.length === 1 && played.refusal?.causes.length && played.moves.some((it) => it.clicks.length > 1);
  if (!mayGoOn) picked = [];
  show(played);
  const delay = played.throws.length ? 0 : BEAT;
  if (played.is_automatic && !isHeld()) timer = setTimeout(() => play("advance"), delay);
}

/** Nothing plays by itself over the rest of a game that a change has interrupted. */
const isHeld = () => isPaused || sitting.acts.length > (shown?.acts.length ?? 0);

/** @param {Step} step */
function attempt(step) {
  if (!isAsking() && shown && !shown.is_automatic) play(step);
}

/** @param {Played} played */
function show(played) {
  const { result, refusal, interruption } = played;
  const task = played.throws.length ? "to throw" : "to move";
  const aside = played.is_automatic ? (isHeld() ? " (paused)" : "…") : ".";
  fill("status", capitalised(played.verdict ? `${played.verdict}.` : `Turn ${result.turns}: ${played.mover} ${task}${aside}`));
  showBoard(played.board);
  const holdings = played.hands.filter(([, held]) => held.length).map(([name, held]) => `${name} holds ${held.join(", ")}`);
  if (result.scores) holdings.push(`score: ${Object.entries(result.scores).map((it) => it.join(" ")).join(", ")}`);
  if (result.record.length) holdings.push(`record: ${result.record.slice(-60).join(", ")}`);
  fill("holdings", holdings.map(capitalised).join(" · "));
  part("undo").setAttribute("aria-disabled", String(played.undo_to === null));
  fill("pause", isHeld() ? "Go on" : "Pause");
  const kept = `The game is kept as far as it stays legal: ${played.acts.length} of ${sitting.acts.length} throws and moves. `
    + "Change the rules back to have the rest again, or play on from here.";
  const notice = interruption ? [message(kept), ...explanation(interruption)] : refusal && explanation(refusal);
  fill("refusal", notice && make("div", { class: "notice" }, ...notice));
  const forbidden = played.is_automatic ? [] : played.forbidden;
  fill("forbidden", forbidden.length > 0 && make("p", { class: "note" }, "Forbidden here. Ask why:"),
    ...forbidden.map((move) => button(move, () => attempt({ try: { move } }), { value: move })));
  fill("account", ...account(played.lines).reverse());
  showOffers();
}

/** @param {number[]} squares */
const movesFrom = (squares) => shown?.moves.filter((it) => squares.every((square, at) => it.clicks[at] === square)) ?? [];

function showOffers() {
  if (!shown) return;
  const isOurs = !shown.is_automatic;
  const narrowed = movesFrom(picked);
  const moves = isOurs ? (narrowed.length ? narrowed : shown.moves) : [];
  markSquares(picked, new Set(moves.flatMap((it) => it.clicks[narrowed.length ? picked.length : 0] ?? [])));
  /** @param {Offer} it */
  const offer = (it) => button(it.text, () => attempt({ try: { move: it.notation } }), { value: it.notation, title: it.clause ?? "" });
  const falls = (isOurs ? shown.throws : []).map(({ written, description, called }) =>
    button(`${description}: ${written}${called ? ` (${called})` : ""}`, () => attempt({ try: { throw: written } }), { value: written }));
  const unlisted = shown.move_count - shown.moves.length;
  const remark = !isOurs ? `It is for ${shown.mover} to play.` : shown.verdict ? "The game is over."
    : picked.length && narrowed.length > 1 ? "These begin with what you have picked."
    : unlisted > 0 && `There are ${unlisted} more. Type one below.`;
  fill("offers-heading", falls.length ? "What was thrown?" : "Legal moves");
  fill("offers", ...falls, ...moves.map(offer), remark && make("p", { class: "note" }, remark));
}

/**
 * An item for each turn, each deed with its clause and page.
 * @param {Line[]} lines
 */
export function account(lines) {
  /** @type {Map<number, HTMLElement>} */
  const turns = new Map();
  for (const line of lines.filter((it) => it.kind !== "turn")) {
    const known = turns.get(line.turn);
    const item = known ?? make("li", {}, make("b", {}, `${line.turn}. `), make("bdi", {}, line.player ?? "The setup"));
    const footing = [line.clauses[0], line.source].filter(Boolean).join(", ");
    item.append(known ? "; " : " ", line.text, line.kind === "throw" ? "" : make("span", { class: "tag" }, ` (${footing})`));
    turns.set(line.turn, item);
  }
  return [...turns.values()];
}

/** @param {number[]} squares */
function hold(squares) {
  picked = squares;
  showOffers();
}

/** @param {number} square */
function pick(square) {
  if (!shown || shown.is_automatic || isAsking()) return;
  const onward = [...picked, square];
  const goesOn = movesFrom(onward).length > 0;
  if (!goesOn && picked.includes(square)) return hold([]);
  const squares = !goesOn && movesFrom([square]).length ? [square] : onward;
  const moves = movesFrom(squares);
  hold(squares);
  if (moves.length === 0 || (moves.length === 1 && moves[0].clicks.length === squares.length)) attempt({ click: squares });
}

/** @type {(acts: Played["acts"], paused?: boolean) => void} */
export function goTo(acts, paused = false) {
  [sitting.acts, isPaused, shown] = [acts, paused, undefined];
  play();
}

export function listenToPlay() {
  listenToBoard(pick, () => hold([]));
  part("undo").addEventListener("click", () => {
    if (shown && shown.undo_to !== null) goTo(shown.acts.slice(0, shown.undo_to));
  });
  part("pause").addEventListener("click", () => goTo(shown?.acts ?? sitting.acts, !isHeld()));
  part("restart").addEventListener("click", () => {
    sitting.seed = freshSeed();
    field("seed").value = String(sitting.seed);
    goTo([]);
  });
  part("save").addEventListener("click", () => {
    if (!shown) return;
    make("a", { href: `data:text/plain;charset=utf-8,${encodeURIComponent(shown.record)}`, download: "ludus-game.txt" }).click();
  });
  part("attempt").addEventListener("submit", (event) => {
    event.preventDefault();
    const written = field("written").value.trim();
    attempt({ try: shown?.throws.length ? { throw: written } : { move: written } });
    field("written").select();
  });
}
