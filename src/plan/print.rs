//! A plan as text, for those who tune rules or passes: each search, and what is known of each turn.

use std::fmt::Debug;

use super::{Hazard, Leap, Op, Pairs, Plan, Reach, Search, squares_of};
use crate::compile::ir::{Expr, Extent, List, Mesh, Piles, Run, Slot, Squares};
use crate::compile::{Game, Kind, PileId};

const MOTION_SLOTS: [&str; Slot::FIRST_FREE as usize] =
    ["origin", "moving", "arriving", "distance", "marks", "destination", "", "", "", "here", "pass"];

impl Plan {
    pub fn text(&self) -> String {
        let (printer, mut lines) = (Printer(&self.game), Vec::new());
        for (player, name) in self.game.players.iter().enumerate() {
            let side = self.side(player);
            lines.push(format!("{name}: may be over when {}", printer.expr(&side.may_be_over)));
            lines.extend(side.endings_name.map(|_| "  but only once a piece has moved".to_owned()));
            lines.extend(side.turns_plainly.then(|| "  turns plainly".to_owned()));
            lines.extend(side.menu.map(|it| format!("  looks moves up unless {}", printer.expr(&it.doubt))));
            for search in &side.searches {
                lines.extend(printer.search(search));
                lines.extend((side.waiting == Some(search.form)).then(|| "    (searched last)".to_owned()));
                lines.extend(side.needs_a_throw[search.form].then(|| "    (needs a throw)".to_owned()));
                lines.extend(side.laps[search.form].as_ref().map(|_| "    (sown by laps)".to_owned()));
            }
        }
        for question in (0..self.questions.len()).filter(|it| self.questions[*it].same_as == *it) {
            lines.push(format!("question {question}:"));
            lines.extend(self.asked(question).iter().flat_map(|search| printer.search(search)));
        }
        lines.join("\n")
    }
}

fn call(name: impl Debug, parts: &[String]) -> String {
    format!("{}({})", format!("{name:?}").replace('"', "").to_lowercase(), parts.join(", "))
}

/// Each `^` is one question further out.
fn slot(Slot(offset): Slot) -> String {
    let (outward, index) = (-offset.div_euclid(Slot::FRAME) as usize, offset.rem_euclid(Slot::FRAME));
    let name =
        MOTION_SLOTS.get(index as usize).map_or_else(|| format!("${index}"), |name| (*name).to_owned());
    "^".repeat(outward) + &name
}

struct Printer<'g>(&'g Game);

impl Printer<'_> {
    fn search(&self, search: &Search) -> Vec<String> {
        let ops = search.ops.iter().flat_map(|op| self.op(op)).map(|line| format!("    {line}"));
        [format!("  form {}:", search.form)].into_iter().chain(ops).collect()
    }

    fn op(&self, op: &Op) -> Vec<String> {
        vec![match op {
            Op::Require(condition) => format!("require {}", self.expr(condition)),
            Op::Refuse(stage, condition) => format!("refuse {}", call(stage, &[self.expr(condition)])),
            Op::Judge(vetoes) => format!("judge {} vetoes as written", vetoes.len()),
            Op::Let(name, value) => format!("let {} = {}", slot(*name), self.expr(value)),
            Op::Choose(name, among) => format!("choose {} in {}", slot(*name), self.list(among)),
            Op::Steady(inputs) => call("steady", &self.all(inputs)),
            Op::Lift => "lift".to_owned(),
            Op::Walk => "walk".to_owned(),
            Op::Pairs(Pairs { origin, origins, target, targets, bars, .. }) => {
                let [from, to] = [(origin, origins), (target, targets)]
                    .map(|(name, among)| format!("{} in {}", slot(*name), self.squares(among)));
                let bars = bars.iter().map(|bar| format!("  not passing {}", self.squares(bar)));
                return [format!("pair {from} with {to}")].into_iter().chain(bars).collect();
            }
            Op::Leap(Leap { origin, among, reach, hazards, .. }) => {
                let reach = match reach {
                    Reach::Fixed(distance) => self.expr(distance),
                    Reach::Lifted => "as lifted".to_owned(),
                    Reach::Round => "round".to_owned(),
                };
                let first = format!("leap {reach} from {} in {}", slot(*origin), self.squares(among));
                return [first].into_iter().chain(hazards.iter().map(|it| self.hazard(it))).collect();
            }
        }]
    }

    fn hazard(&self, Hazard { stage, when, squares, is_bar }: &Hazard) -> String {
        let squares = [self.squares(squares)];
        let place = stage.map_or_else(|| call("origin", &squares), |stage| call(stage, &squares));
        format!("  {} {place} when {}", if *is_bar { "bar" } else { "doubt" }, self.expr(when))
    }

    fn expr(&self, expr: &Expr) -> String {
        let (one, list) = (|it: &Expr| self.expr(it), |it: &List| self.list(it));
        match expr {
            Expr::Const(value) => value.to_string(),
            Expr::Slot(name) => slot(*name),
            Expr::Register(register) => call(register, &[]),
            Expr::SquareVariable { first, square } => call("variable", &[first.to_string(), one(square)]),
            Expr::Bind { slot: name, value, body } => call("let", &[slot(*name), one(value), one(body)]),
            Expr::Not(inner) => call("not", &[one(inner)]),
            Expr::And(parts) => call("and", &self.all(parts)),
            Expr::Or(parts) => call("or", &self.all(parts)),
            Expr::If { condition, then, otherwise } => {
                call("if", &[one(condition), one(then), one(otherwise)])
            }
            Expr::Compare(comparison, left, right) => call(comparison, &[one(left), one(right)]),
            Expr::Arithmetic(operation, left, right, _) => call(operation, &[one(left), one(right)]),
            Expr::Somebody(player, _) => call("somebody", &[one(player)]),
            Expr::Lookup(_, index) => call("lookup", &[one(index)]),
            Expr::Count(piles, Extent::Everywhere) => call("count", &[marked(piles)]),
            Expr::Count(piles, Extent::Square(square)) => call("count", &[marked(piles), one(square)]),
            Expr::Count(piles, Extent::Squares(squares)) => call("count", &[marked(piles), list(squares)]),
            Expr::Contains(among, item) => call("in", &[one(item), list(among)]),
            Expr::Any(among) => call("any", &[list(among)]),
            Expr::Reduce(reduction, among, _) => call(reduction, &[list(among)]),
            Expr::Nth { list: among, n, .. } => call("nth", &[one(n), list(among)]),
            Expr::Most { question, bound } => call("most", &[question.to_string(), one(bound)]),
            Expr::Shown(condition) => call("shown", &[one(condition)]),
            Expr::Afterwards { value, .. } => call("afterwards", &[one(value)]),
            Expr::Found { question, .. } => call("found", &[question.to_string()]),
            Expr::Variable(_) | Expr::Marked(_) | Expr::Via(_) | Expr::Asking(_) | Expr::Can(_) => {
                format!("{expr:?}").to_lowercase()
            }
        }
    }

    fn all(&self, parts: &[Expr]) -> Vec<String> {
        parts.iter().map(|part| self.expr(part)).collect()
    }

    fn list(&self, among: &List) -> String {
        let (one, list) = (|it: &Expr| self.expr(it), |it: &List| self.list(it));
        match among {
            List::Fixed { items, .. } => format!("{items:?}"),
            List::Items(items) => format!("[{}]", self.all(items).join(", ")),
            List::Concat(lists) => call("concat", &lists.iter().map(list).collect::<Vec<_>>()),
            List::Range(low, high) => call("range", &[one(low), one(high)]),
            List::Starts { square, .. } => call("starts", &[one(square)]),
            List::With { squares, piles, wanted } => {
                call(if *wanted { "with" } else { "without" }, &[marked(piles), list(squares)])
            }
            List::Where { list: all, slot: name, condition } => {
                call("where", &[slot(*name), list(all), one(condition)])
            }
            List::While { list: all, slot: name, condition } => {
                call("while", &[slot(*name), list(all), one(condition)])
            }
            List::Map { list: all, slot: name, value } => call("map", &[slot(*name), list(all), one(value)]),
            List::Reversed(all) => call("reversed", &[list(all)]),
            List::Distinct(all) => call("distinct", &[list(all)]),
            List::First(n, all) => call("first", &[one(n), list(all)]),
            List::Table { key, .. } => call("table", &[one(key)]),
            List::Onward { from, .. } => call("onward", &[one(from)]),
            List::If { condition, then, otherwise } => {
                call("if", &[one(condition), list(then), list(otherwise)])
            }
            List::Bind { slot: name, value, list: all } => call("let", &[slot(*name), one(value), list(all)]),
            List::Sifted(squares) => self.squares(squares),
            List::Hand(_) | List::Path | List::Sown | List::Kept(_) => format!("{among:?}").to_lowercase(),
        }
    }

    fn squares(&self, Squares { runs, sieve }: &Squares) -> String {
        let run = |run: &Run| {
            let names: Vec<_> = squares_of(*run).map(|it| self.0.write(Kind::Square, it)).collect();
            format!("{} of {}..{}", names.len(), names[0], names[names.len() - 1])
        };
        call("sift", &runs.iter().map(run).chain(sieve.iter().map(|it| self.mesh(it))).collect::<Vec<_>>())
    }

    fn mesh(&self, mesh: &Mesh) -> String {
        match mesh {
            Mesh::Among(_) => call("region", &[]),
            Mesh::Table(key, _) => call("region", &[self.expr(key)]),
            Mesh::Holding { piles, is_crowd, wanted } => {
                let name =
                    [["without", "with"], ["uncrowded", "crowded"]][*is_crowd as usize][*wanted as usize];
                call(name, &[ids(&piles[..if piles[0] == piles[1] { 1 } else { 2 }])])
            }
            Mesh::When(condition) => call("when", &[self.expr(condition)]),
            Mesh::Each(name, condition) => call("each", &[slot(*name), self.expr(condition)]),
            Mesh::Unless(inner) => call("unless", &inner.iter().map(|it| self.mesh(it)).collect::<Vec<_>>()),
        }
    }
}

fn ids(piles: &[PileId]) -> String {
    format!("piles {:?}", piles.iter().map(|pile| pile.0).collect::<Vec<_>>())
}

fn marked(piles: &Piles) -> String {
    if piles.marks == 0 { ids(&piles.ids) } else { format!("{} marked {:b}", ids(&piles.ids), piles.marks) }
}
