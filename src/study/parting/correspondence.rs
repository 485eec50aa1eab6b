//! Comparing the positions of two rule sets, which need not declare the same things.

use crate::compile::{Game, PileId, Square, Variable};
use crate::engine::{Move, State};
use crate::session::board::is_bookkeeping;
use crate::study::RuleSet;
use crate::study::observer::plain;
use crate::syntax::Holder;

/// A part of a position, in the terms of one rule set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fact {
    Pieces {
        pile: PileId,
        square: Square,
    },
    /// `mark` is an index into [`crate::compile::Pieces::marks`].
    Mark {
        pile: PileId,
        square: Square,
        mark: usize,
    },
    Hand {
        player: usize,
    },
    /// `variable` is an index into [`Game::variables`]; `offset` is its player or square, if any.
    Variable {
        variable: usize,
        offset: usize,
    },
    Record,
}

/// A thing and its counterpart, of which one may be missing.
type Pair<T> = [Option<T>; 2];

/// What answers to what, in two games with as many players and a board of the same shape.
pub(super) struct Correspondence<'g> {
    games: [&'g Game; 2],
    piles: Vec<Pair<PileId>>,
    squares: Vec<Pair<Square>>,
    /// Only those that both declare: bookkeeping of its own does not set a reading apart.
    marks: Vec<[usize; 2]>,
    variables: Vec<[usize; 2]>,
    /// For each form of move in the first game, its number in the second.
    forms: Vec<usize>,
    /// Whether equal states mean equal positions.
    is_laid_out_alike: bool,
}

/// Indices of the items that have the same key, and of those that have no counterpart.
fn pair_by<T, K: PartialEq>([first, second]: [&[T]; 2], key: impl Fn(&T) -> K) -> Vec<Pair<usize>> {
    let find = |items: &[T], wanted: &T| items.iter().position(|item| key(item) == key(wanted));
    let unmatched = (0..second.len()).filter(|index| find(first, &second[*index]).is_none());
    let matched = first.iter().enumerate().map(|(index, item)| [Some(index), find(second, item)]);
    matched.chain(unmatched.map(|index| [None, Some(index)])).collect()
}

/// By name; but two games that differ only in what they call things are paired in order.
fn pair_renamed<T, K: PartialEq>(
    items: [&[T]; 2],
    name: impl Fn(&T) -> K,
    owner: impl Fn(&T) -> Option<usize>,
) -> Vec<Pair<usize>> {
    let pairs = pair_by(items, name);
    let has_same_owners = items[0].iter().map(&owner).eq(items[1].iter().map(&owner));
    if has_same_owners && pairs.len() > items[0].len() {
        return (0..items[0].len()).map(|index| [Some(index); 2]).collect();
    }
    pairs
}

/// By the names of their clauses, or else by their order.
fn pair_forms(contenders: [&RuleSet; 2]) -> Vec<usize> {
    let [first, second] = contenders.map(|RuleSet { apparatus, game, .. }| -> Vec<Vec<&str>> {
        let forms = game.sides[0].forms.iter();
        forms.map(|form| form.clauses.0.iter().map(|id| apparatus.clause_name(*id)).collect()).collect()
    });
    // A move that lifts several kinds of piece has a form for each.
    let counterpart = |(index, names): (usize, &Vec<&str>)| {
        let earlier = first[..index].iter().filter(|other| *other == names).count();
        (0..second.len()).filter(|other| second[*other] == *names).nth(earlier).unwrap_or(index)
    };
    first.iter().enumerate().map(counterpart).collect()
}

fn complete<T>(pairs: impl IntoIterator<Item = Pair<T>>) -> Vec<[T; 2]> {
    pairs.into_iter().filter_map(|[first, second]| Some([first?, second?])).collect()
}

impl<'g> Correspondence<'g> {
    pub fn new(contenders: [&'g RuleSet; 2]) -> Self {
        let games = contenders.map(|contender| &*contender.game);
        let piles = pair_renamed(games.map(|game| &game.pieces.piles[..]), Clone::clone, |pile| pile.owner);
        let stores = games.map(|game| &game.board.stores[..]);
        let paired_stores = pair_renamed(stores, |it| (it.name.clone(), it.owner), |store| store.owner);
        let store_squares = |pair: &Pair<usize>| [0, 1].map(|side| Some(stores[side][pair[side]?].square));
        let board = &games[0].board;
        let cells = (1..=board.rows * board.columns).map(|square| [Some(Square(square)); 2]);
        let variable_key = |it: &Variable| (it.name.clone(), it.kind, it.holder);
        let marks = complete(pair_by(games.map(|game| &game.pieces.marks[..]), Clone::clone));
        let mut variables = complete(pair_by(games.map(|game| &game.variables[..]), variable_key));
        variables.retain(|[first, _]| !is_bookkeeping(&games[0].variables[*first]));
        let is_laid_out_alike = piles.iter().chain(&paired_stores).all(|[first, second]| first == second)
            && marks.iter().all(|[first, second]| first == second)
            && variables.iter().all(|[a, b]| games[0].variables[*a].first == games[1].variables[*b].first);
        Self {
            games,
            piles: piles.into_iter().map(|pair| pair.map(|index| index.map(PileId))).collect(),
            squares: cells.chain(paired_stores.iter().map(store_squares)).collect(),
            marks,
            variables,
            forms: pair_forms(contenders),
            is_laid_out_alike,
        }
    }

    /// Whether the same forms offer the same choices, in the same order.
    pub fn moves_look_alike(&self, [first, second]: [&[Move]; 2]) -> bool {
        first.len() == second.len()
            && first.iter().zip(second).all(|(a, b)| self.forms[a.form()] == b.form() && a.chooses_like(b))
    }

    /// All that differs, as each rule set would name it. It allocates only if something does.
    pub fn differences(&self, states: [&State; 2]) -> Vec<Pair<Fact>> {
        let mut found = Vec::new();
        if !(self.is_laid_out_alike && states[0].position() == states[1].position()) {
            self.compare_pieces(states, &mut found);
            let players = 0..self.games[0].players.len();
            let unlike_hands = players.filter(|player| !states[0].hand(*player).eq(states[1].hand(*player)));
            found.extend(unlike_hands.map(|player| [Some(Fact::Hand { player }); 2]));
            self.compare_variables(states, &mut found);
        }
        let record = |side: usize| {
            states[side].record().iter().map(move |(kind, it)| plain(self.games[side], *kind, *it))
        };
        if !record(0).eq(record(1)) {
            found.push([Some(Fact::Record); 2]);
        }
        found
    }

    fn compare_pieces(&self, states: [&State; 2], found: &mut Vec<Pair<Fact>>) {
        for piles in &self.piles {
            let total = |side: usize| piles[side].map_or(0, |pile| states[side].total(pile));
            // Most squares are empty, so the search stops once every piece has been met.
            let mut unmet = total(0) + total(1);
            for squares in &self.squares {
                if unmet == 0 {
                    break;
                }
                let place = |side: usize| piles[side].zip(squares[side]);
                let count =
                    |side: usize| place(side).map_or(0, |(pile, square)| states[side].count(pile, square));
                let (first, second) = (count(0), count(1));
                unmet -= first + second;
                if first != second {
                    found.push(
                        [0, 1].map(|side| place(side).map(|(pile, square)| Fact::Pieces { pile, square })),
                    );
                } else if let (1.., Some(first), Some(second)) = (first, place(0), place(1)) {
                    self.compare_marks(states, [first, second], found);
                }
            }
        }
    }

    fn compare_marks(&self, states: [&State; 2], places: [(PileId, Square); 2], found: &mut Vec<Pair<Fact>>) {
        for marks in &self.marks {
            let bit = |side: usize| states[side].marks(places[side].0, places[side].1) >> marks[side] & 1;
            let fact =
                |side: usize| Fact::Mark { pile: places[side].0, square: places[side].1, mark: marks[side] };
            if bit(0) != bit(1) {
                found.push([Some(fact(0)), Some(fact(1))]);
            }
        }
    }

    fn compare_variables(&self, states: [&State; 2], found: &mut Vec<Pair<Fact>>) {
        for variables in &self.variables {
            let mut compare = |offsets: [usize; 2]| {
                let value = |side: usize| {
                    let variable = &self.games[side].variables[variables[side]];
                    plain(
                        self.games[side],
                        variable.kind,
                        states[side].variable(variable.first + offsets[side]),
                    )
                };
                let fact =
                    |side: usize| Some(Fact::Variable { variable: variables[side], offset: offsets[side] });
                found.extend((value(0) != value(1)).then(|| [0, 1].map(fact)));
            };
            match self.games[0].variables[variables[0]].holder {
                Holder::Game => compare([0, 0]),
                Holder::Player => (0..self.games[0].players.len()).for_each(|player| compare([player; 2])),
                Holder::Square => {
                    let shared = self.squares.iter().filter_map(|[first, second]| first.zip(*second));
                    shared.for_each(|(first, second)| compare([first.0 as usize, second.0 as usize]));
                }
            }
        }
    }
}
