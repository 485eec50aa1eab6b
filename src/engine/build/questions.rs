//! `can`, `most`, `afterwards` and `shown`.

use super::Builder;
use super::quick::Quick;
use super::search::MoveReader;
use super::values::Number;
use crate::compile::ir::{Expr, Question, Slot};
use crate::engine::fault::{MAX_DEPTH, MAX_MOVES_IN_POSITION, Problem};
use crate::engine::run::{Core, Move, Test};
use crate::engine::state::mixed;
use crate::plan::form_bit;

/// The answer of a `most` that has run out of tries.
const UNDECIDED: i32 = -1;

/// A `can` or `most` in the place where it is asked.
struct Asking {
    question: usize,
    asker: u64,
    /// See [`crate::plan::QuestionFacts`].
    same_as: usize,
    borrowed: Box<[Slot]>,
    heeds: u64,
}

impl Asking {
    #[inline(always)]
    fn key(&self, core: &Core, bound: i32) -> u64 {
        let occasion = u64::from(core.is_stuck) << 63 | u64::from(core.is_repeated) << 62;
        let what = occasion | (self.same_as as u64) << 32 | u64::from(bound as u32);
        let key = mixed(
            core.state.position.situation(core.memory.era).wrapping_add(core.asking & self.heeds),
            what,
        );
        self.borrowed.iter().fold(key, |key, slot| mixed(key, core.get(*slot) as u64))
    }

    /// Runs `work` with the asking clause set aside, unless the answer is known already.
    #[inline(always)]
    fn answer(&self, core: &mut Core, bound: i32, work: impl FnOnce(&mut Core) -> i32) -> i32 {
        core.catch_up();
        // Imagined positions are many, so only what is costly is sure to be remembered of them.
        let (key, fuel, lasts) = (self.key(core, bound), core.fuel, core.lookahead == 0 || bound > 1);
        if let Some(known) = if lasts { core.memory.get(key) } else { core.recall(key) } {
            return known;
        }
        if core.burn(1) {
            return 0;
        }
        let outer = core.asking;
        core.asking |= self.asker;
        let value = work(core);
        core.asking = outer;
        match (core.is_undecided || core.fuel < 0, lasts) {
            (true, _) => {}
            (false, true) => core.memory.insert(key, value),
            (false, false) => core.keep(key, value, fuel),
        }
        value
    }

    /// Adds the moves asked about to those found, until there are more than `enough`.
    #[inline(always)]
    fn find(&self, core: &mut Core, enough: usize) {
        let (searches, outer) =
            (&*core.code.questions[self.question], std::mem::replace(&mut core.enough, enough));
        core.in_frame(|core| searches.iter().any(|search| search(core)));
        core.enough = outer;
    }

    #[inline(never)]
    fn first_move(&self, core: &mut Core) -> Option<Move> {
        let start = core.moves.len();
        self.find(core, start);
        let first = core.moves.get(start).copied();
        core.moves.truncate(start);
        first
    }
}

/// A condition on the first choice of a move.
struct Picky {
    slot: Slot,
    small_values: Option<u32>,
    test: Test,
}

impl Picky {
    fn new(slot: Slot, test: Quick) -> Self {
        Self { slot, small_values: test.small_values(slot), test: test.into_test() }
    }

    #[inline(always)]
    fn admits(&self, core: &mut Core, first: i32) -> bool {
        match self.small_values {
            Some(small) if (0..32).contains(&first) => small >> first & 1 == 1,
            _ => self.judges(core, first),
        }
    }

    #[inline(never)]
    fn judges(&self, core: &mut Core, first: i32) -> bool {
        core.in_frame(|core| {
            core.set(self.slot, first);
            (self.test)(core)
        })
    }
}

impl Builder<'_> {
    fn asking(&self, question: usize) -> Asking {
        let (facts, asker) = (&self.plan.questions[question], self.game.questions[question].asker);
        Asking {
            question,
            asker,
            same_as: facts.same_as,
            borrowed: facts.borrowed.clone().into(),
            heeds: facts.heeds,
        }
    }

    pub(super) fn can(&self, question: usize, wanted: bool) -> Quick {
        let asking = self.asking(question);
        Quick::other(move |core| {
            (asking.answer(core, -1, |core| asking.first_move(core).is_some().into()) != 0) == wanted
        })
    }

    /// See [`Expr::Found`].
    pub(super) fn found(&self, forms: &[(usize, Slot, Expr)], wanted: bool) -> Quick {
        let (mut any, mut of_picky, mut picky) = (0, 0, Vec::new());
        for (form, slot, condition) in forms {
            if *condition == Expr::TRUE {
                any |= form_bit(*form);
            } else {
                of_picky |= form_bit(*form);
                picky.resize_with(picky.len().max(form + 1), || None);
                picky[*form] = Some(Picky::new(*slot, self.quick(condition, true)));
            }
        }
        if picky.is_empty() {
            return Quick::Fruitful(any, wanted);
        }
        Quick::other(move |core| {
            if core.fruitful & any != 0 || core.fruitful & of_picky == 0 {
                return (core.fruitful & any != 0) == wanted;
            }
            core.burn(core.moves.len() / 8);
            // From the last, since it is seldom the least throw that is asked for.
            let mut last = None;
            for index in (0..core.moves.len()).rev() {
                let Move { form, choices: [first, ..], .. } = core.moves[index];
                if last.replace((form, first)) != Some((form, first))
                    && let Some(Some(picky)) = picky.get(usize::from(form))
                    && picky.admits(core, first)
                {
                    return wanted;
                }
            }
            !wanted
        })
    }

    pub(super) fn most(&self, question: usize, bound: &Expr) -> Number {
        let (&Question { tries, span, .. }, bound) = (&self.game.questions[question], self.number(bound));
        let asking = self.asking(question);
        Number::code(move |core| {
            if tries.is_some() && core.is_undecided {
                return 0;
            }
            let bound = bound.get(core).max(0);
            let longest = asking.answer(core, bound, |core| {
                let tries_left = tries.map_or(i64::MAX, |tries| tries.max(0).into());
                let mut search = RunSearch { asking: &asking, number: core.memory.new_search(), tries_left };
                let longest = match tries {
                    Some(_) => core.with_own_fuel(|core| search.longest(core, bound)),
                    None => search.longest(core, bound),
                };
                if core.fuel < 0 {
                    core.fail(Problem::SearchTooLong, Some(span.0));
                }
                if search.tries_left < 0 { UNDECIDED } else { longest }
            });
            core.is_undecided |= longest == UNDECIDED;
            longest.max(0)
        })
    }

    pub(super) fn shown(&self, condition: &Expr, wanted: bool) -> Quick {
        let condition = self.test(condition);
        Quick::other(move |core| {
            let outer = std::mem::take(&mut core.is_undecided);
            let holds = condition(core);
            (holds & !std::mem::replace(&mut core.is_undecided, outer)) == wanted
        })
    }

    pub(super) fn afterwards(&self, player: usize, index: usize, asker: u64, value: &Expr) -> Number {
        let form = &self.game.sides[player].forms[index];
        let (reader, value) = (MoveReader::new(index, form.choices()), self.number(value));
        let has_paths = form.motion.is_some();
        Number::code(move |core| {
            let (judged, asking) =
                (reader.read(core, if has_paths { core.get(Slot::BRANCH) } else { 0 }), core.asking);
            core.asking |= asker;
            let value = core.imagine(|core| {
                play(core, player, &judged);
                value.get(core)
            });
            core.asking = asking;
            value
        })
    }
}

fn play(core: &mut Core, player: usize, chosen: &Move) {
    let form = &core.code.sides[player].forms[usize::from(chosen.form)];
    core.in_frame(|core| (form.play)(core, chosen));
}

/// One search for the longest run of moves.
struct RunSearch<'a> {
    asking: &'a Asking,
    /// A part of its keys. It remembers only exact results, since a search that reaches its bound ends all the
    /// searches around it.
    number: u64,
    /// Below zero, the search is given up.
    tries_left: i64,
}

impl RunSearch<'_> {
    fn longest(&mut self, core: &mut Core, bound: i32) -> i32 {
        let (code, start) = (core.code, core.moves.len());
        let asked = &code.game.questions[self.asking.question];
        if core.lookahead > MAX_DEPTH {
            core.fail(Problem::TooDeep, Some(asked.span.0));
        }
        if bound == 0 || core.burn(1) {
            return 0;
        }
        if bound == 1 {
            return self.asking.first_move(core).is_some().into();
        }
        let key = core.state.position.situation(self.number);
        if let Some(longest) = core.memory.get(key) {
            // It may have been reached by fewer moves, and so under a greater bound.
            return bound.min(longest);
        }
        // The first move often leads far enough, and then the others need not be found.
        self.asking.find(core, start);
        let (mut longest, mut index) = (0, start);
        while let Some(&chosen) = core.moves.get(index) {
            self.tries_left -= 1;
            if self.tries_left < 0 {
                break;
            }
            let rest = core.imagine(|core| {
                play(core, asked.player, &chosen);
                if core.jump.is_some() { 0 } else { self.longest(core, bound - 1) }
            });
            longest = longest.max(1 + rest);
            if longest >= bound || core.fuel < 0 {
                break;
            }
            if index == start {
                core.moves.truncate(start);
                self.asking.find(core, MAX_MOVES_IN_POSITION);
                core.mind_the_number_of_moves();
            }
            index += 1;
        }
        core.moves.truncate(start);
        core.memory.insert(key, longest);
        longest
    }
}
