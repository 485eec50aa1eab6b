//! The loops of a search: one for each `for` of a move.

use super::conditions::all;
use super::core::Core;
use super::hoist::Check;
use super::lists::{draw_up, keep_distinct};
use super::machine::Move;
use super::program::Lower;
use super::quick::{Band, Quick};
use super::search::{Generator, Level, Then};
use super::square_set::{Order, SquareSet, Word};
use super::throws::{Ban, Throws};
use crate::compile::ir::{Expr, List, Slot};
use crate::syntax::Stage;

impl Lower<'_> {
    /// Tries `next` with each different item of a list.
    pub fn choice(&self, slot: Slot, among: &List, mut next: Level) -> Generator {
        if let Some(set) = self.square_set(among, Order::Matters) {
            return self.choice_of_square(slot, set, next);
        }
        if let Some(throws) = self.throws(among) {
            let throws = self.banning(throws, slot, &mut next.checks);
            let next = self.finished(next);
            return Box::new(move |core| {
                throws.any(core, |core, value| {
                    core.set(slot, value);
                    next(core)
                })
            });
        }
        let (each, next) = (self.each(among), self.finished(next));
        Box::new(move |core| {
            let start = draw_up(core, &each).start;
            keep_distinct(&mut core.stack, start);
            let stopped = (start..core.stack.len()).any(|index| {
                core.set(slot, core.stack[index]);
                core.burn(1) || next(core)
            });
            core.stack.truncate(start);
            stopped
        })
    }

    fn choice_of_square(&self, slot: Slot, mut set: SquareSet, mut next: Level) -> Generator {
        if next.checks.first().is_some_and(|check| self.keeps_crowded(check, slot, &mut set)) {
            next.checks.remove(0);
        }
        match &next.then {
            Then::Collect(reader, false) if next.checks.is_empty() && *reader.choices == [slot] => {
                every_square(reader.form, set)
            }
            _ => {
                let next = self.finished(next);
                Box::new(move |core| {
                    set.any(core, |core, square| {
                        core.set(slot, square);
                        next(core)
                    })
                })
            }
        }
    }

    /// If all that a check wants is two or more pieces on the chosen square, narrows the set to such squares.
    pub fn keeps_crowded(&self, check: &Check, square: Slot, set: &mut SquareSet) -> bool {
        let Check::Require(Expr::Compare(comparison, count, number)) = check else { return false };
        let band = number.constant().and_then(|number| Band::new(*comparison, number, true));
        match band.filter(|band| band.is_plural()).and_then(|band| self.quick_in_band(count, band)) {
            Some(Quick::Count(layer, slot, _)) => slot == square && set.keep_crowded(layer),
            _ => false,
        }
    }

    /// Takes over as many of the first checks as only rule out certain values.
    fn banning(&self, throws: Throws, slot: Slot, checks: &mut Vec<Check>) -> Throws {
        let bans: Vec<Ban> = checks.iter().map_while(|check| self.ban(check, slot)).collect();
        checks.drain(..bans.len());
        throws.without(bans)
    }

    fn ban(&self, check: &Check, slot: Slot) -> Option<Ban> {
        let (condition, refuses): (&Expr, _) = match check {
            Check::Require(condition) => (condition, false),
            Check::Refuse { stage: Stage::Move, condition } => (condition, true),
            _ => return None,
        };
        let mut tests = self.requirements(condition, refuses);
        let at = tests.iter().position(|test| matches!(test, Quick::Slot(read, _) if *read == slot))?;
        let Quick::Slot(_, values) = tests.remove(at) else { return None };
        tests.iter().all(|test| test.is_blind_to(slot)).then(|| Ban::new(values, all(tests).into_test()))
    }
}

/// The search in which every square is a move.
fn every_square(form: u16, set: SquareSet) -> Generator {
    let collect = move |core: &mut Core, word: &Word, descending| {
        let mut bits = word.bits(&core.state.position);
        while bits != 0 {
            core.moves.push(Move::with(form, 0, word.take(&mut bits, descending), 0));
        }
        false
    };
    match (&*set.words, set.descending) {
        (&[word], true) => Box::new(move |core| collect(core, &word, true)),
        (&[word], false) => Box::new(move |core| collect(core, &word, false)),
        _ => Box::new(move |core| set.words.iter().any(|word| collect(core, word, set.descending))),
    }
}
