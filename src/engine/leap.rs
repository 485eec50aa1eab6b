//! A whole pile that is carried along plain track has one path. Unless a check may object to it, the move
//! is listed without being planned or judged.

use std::sync::Arc;

use super::core::Core;
use super::hoist::Check;
use super::machine::Move;
use super::program::Lower;
use super::search::{Generator, MoveReader, has_too_many};
use super::square_set::{Order, Word};
use super::suspects::{Load, Suspects, bit_of};
use super::values::Number;
use crate::compile::Route;
use crate::compile::ir::{Expr, Form, Header, Motion, Slot, Way};

/// Suspects are gathered from every word of squares, which on larger boards costs more than it saves.
const MOST_WORDS: usize = 16;

/// The moves of a form whose last choice is the square that it carries from.
pub(super) struct Leaps {
    form: u16,
    /// The choice before it, if there is one.
    first: Option<Slot>,
    origin: Slot,
    distance: Number,
    tables: Vec<Table>,
    route: Arc<Route>,
    descending: bool,
    suspects: Suspects,
}

/// Sixty-four origins, and how far plain track runs from each.
struct Table {
    origins: Word,
    runs: [u32; 64],
}

impl Table {
    fn new(origins: Word, route: &Route) -> Self {
        let mut runs = [0; 64];
        for origin in origins.region().map(|square| square as usize) {
            runs[origin % 64] = route.nodes[route.entry[origin] as usize].run;
        }
        Self { origins, runs }
    }
}

impl Lower<'_> {
    /// `checks` are all those that follow the last line of the header.
    pub fn leaps(&self, form: &Form, reader: &MoveReader, checks: &[Vec<Check>]) -> Option<Leaps> {
        let Motion { pile, marks: 0, amount: None, from, way: Way::Carry(distance, walk), .. } =
            form.motion.as_ref()?
        else {
            return None;
        };
        let Header::Choose(origin, among) =
            form.header.iter().rfind(|line| !matches!(line, Header::When(_)))?
        else {
            return None;
        };
        let is_plain = *from == Expr::Slot(*origin) && distance.is_trivial() && walk.skips.is_empty();
        if !is_plain || reader.choices.len() > 2 || self.words() > MOST_WORDS {
            return None;
        }
        let origins = self.square_set(among, Order::Matters).filter(|set| set.all_hold(self.layer(*pile)))?;
        let suspects = self.suspects(checks.iter().flatten(), Load { pile: *pile, origin: *origin })?;
        Some(Leaps {
            form: reader.form,
            first: reader.choices.first().copied().filter(|first| first != origin),
            origin: *origin,
            distance: self.number(distance),
            tables: origins.words.iter().map(|word| Table::new(*word, &walk.route)).collect(),
            route: walk.route.clone(),
            descending: origins.descending,
            suspects,
        })
    }
}

impl Leaps {
    /// `search` finds the moves from an origin that is in doubt.
    pub fn into_choice(self, search: Generator) -> Generator {
        let is_simple = self.first.is_some() && self.tables.len() == 1 && self.suspects.are_none();
        match (is_simple, self.descending) {
            (true, true) => Box::new(move |core| self.collect::<true, true>(core, &search)),
            (true, false) => Box::new(move |core| self.collect::<true, false>(core, &search)),
            (false, true) => Box::new(move |core| self.collect::<false, true>(core, &search)),
            (false, false) => Box::new(move |core| self.collect::<false, false>(core, &search)),
        }
    }

    /// The constants let the compiler leave out what the commonest case does not need.
    #[inline(always)]
    fn collect<const IS_SIMPLE: bool, const DESCENDING: bool>(
        &self,
        core: &mut Core,
        search: &Generator,
    ) -> bool {
        let (first, distance) = (self.first.map(|slot| core.get(slot)), self.distance.get(core));
        let (suspect_origins, suspect_ends) = if IS_SIMPLE { (0, 0) } else { self.suspects.now(core) };
        for Table { origins, runs } in if IS_SIMPLE { &self.tables[..1] } else { &self.tables } {
            let mut bits = origins.bits(&core.state.position);
            while bits != 0 {
                let origin = origins.take(&mut bits, DESCENDING);
                let is_plain = (distance as u32).wrapping_sub(1) < runs[origin as usize % 64];
                if !is_plain
                    || bit_of(origin) & suspect_origins != 0
                    || suspect_ends != 0 && self.ends(origin, distance) & suspect_ends != 0
                {
                    core.set(self.origin, origin);
                    if search(core) {
                        return true;
                    }
                } else if IS_SIMPLE || first.is_some() {
                    core.moves.push(Move::with(self.form, 0, first.unwrap_or(0), origin));
                } else {
                    core.moves.push(Move::with(self.form, 0, origin, 0));
                }
            }
        }
        has_too_many(core)
    }

    /// The squares of a plain way that matter, as bits.
    #[inline(always)]
    fn ends(&self, origin: i32, distance: i32) -> u64 {
        let start = self.route.entry[origin as usize] as usize;
        let last = start + distance as usize;
        if self.suspects.minds_the_way {
            self.route.nodes[start + 1..=last].iter().fold(0, |bits, node| bits | bit_of(node.square))
        } else {
            bit_of(self.route.nodes[last].square)
        }
    }
}
