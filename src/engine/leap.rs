//! A whole pile that is carried along a plain stretch of track has one path, which need not be walked.

use super::core::Core;
use super::hoist::Check;
use super::machine::Move;
use super::program::Lower;
use super::search::{Generator, MoveReader, has_too_many};
use super::square_set::{Order, Word};
use super::suspects::{Squares, Suspects, bit_of};
use super::values::Number;
use crate::compile::Route;
use crate::compile::ir::{Expr, Form, Header, Motion, NOWHERE, Slot, Way};

/// Longer carries, and those on boards of more words of squares, are not tabled.
const FARTHEST: usize = 15;
const MOST_WORDS: usize = 16;

/// The moves of a form whose last choice is the square that it carries from.
pub(super) struct Leaps {
    form: u16,
    /// The choice before it, if there is one.
    first: Option<Slot>,
    origin: Slot,
    distance: Number,
    tables: Vec<Table>,
    descending: bool,
    suspects: Suspects,
}

/// For each distance and each of sixty-four origins, the squares that must not be suspect.
/// If the way is not plain they include nowhere, which always is.
struct Table {
    origins: Word,
    ways: Box<[[u64; 64]; FARTHEST + 1]>,
}

impl Table {
    fn new(origins: Word, route: &Route, minds_the_way: bool) -> Self {
        let mut ways = Box::new([[bit_of(NOWHERE); 64]; FARTHEST + 1]);
        for origin in origins.region().map(|square| square as usize) {
            let node = route.entry[origin] as usize;
            let mut way = 0;
            for distance in 1..=FARTHEST.min(route.nodes[node].run as usize) {
                way = if minds_the_way { way } else { 0 } | bit_of(route.nodes[node + distance].square);
                ways[distance][origin % 64] = way;
            }
        }
        Self { origins, ways }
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
        let suspects = self.suspects(checks.iter().flatten(), *origin)?;
        let table = |word: &Word| Table::new(*word, &walk.route, suspects.minds_the_way);
        Some(Leaps {
            form: reader.form,
            first: reader.choices.first().copied().filter(|first| first != origin),
            origin: *origin,
            distance: self.number(distance),
            tables: origins.words.iter().map(table).collect(),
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
        let suspect = |squares: &Squares| if IS_SIMPLE { 0 } else { squares.bits(&core.state.position) };
        let (suspect_origins, suspect_ends) = (suspect(&self.suspects.origins), suspect(&self.suspects.ends));
        for Table { origins, ways } in if IS_SIMPLE { &self.tables[..1] } else { &self.tables } {
            let ways = ways.get(distance as usize).unwrap_or(&ways[0]);
            let mut bits = origins.bits(&core.state.position);
            while bits != 0 {
                let origin = origins.take(&mut bits, DESCENDING);
                let way = ways[origin as usize % 64];
                if way & (suspect_ends | bit_of(NOWHERE)) | bit_of(origin) & suspect_origins != 0 {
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
}
