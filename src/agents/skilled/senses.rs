//! What a learner is shown of a position. All of it follows from the compiled rules, and is as the mover sees it.

use std::array::from_fn;
use std::sync::Arc;

use super::network::Input;
use super::reach::{Ahead, LONGEST_GAP, squares_ahead};
use super::roads::{self, lone_sliders, roads};
use crate::agents::standing::margin;
use crate::compile::{Cell, Game, Kind, PileId, Rays, Square};
use crate::engine::{Fault, Machine, Prompt, State};
use crate::syntax::Holder;

/// In a larger game, inputs share their weights.
const MOST_INPUTS: usize = 1 << 15;
/// With more piles on the board, gaps are not noticed.
const MOST_PILES_FOR_GAPS: usize = 1 << 17;
/// Looking over so many squares is as much work as trying a move.
const SQUARES_IN_STEP: usize = 512;
/// An amount is shown as it is, and as one of so many grades.
const GRADES: usize = 16;
/// Of a player's own pieces on a square: one, two or three at least, and how many more.
const HEIGHTS: usize = 4;
/// Of the throws in a hand; greater ones count as the last.
const THROW_VALUES: usize = 16;
/// Whose the piece ahead is, whose the one behind, and whether the first is in a pile.
const GAP_KINDS: usize = 8;
/// Between pieces of one side, only these gaps are noticed.
const NEAR_GAPS: u16 = (1 << (LONGEST_GAP / 2)) - 1;
/// The ways in which a line may run from a square, and what each of its next two squares may be.
const BEARINGS: [(i32, i32); 8] = [(0, 1), (1, 0), (1, 1), (1, -1), (0, -1), (-1, 0), (-1, -1), (-1, 1)];
const NEIGHBOURS: usize = 4;
const ROAD_INPUTS: usize = roads::COUNTS * HEIGHTS;

/// Where each kind of input begins.
#[derive(Default)]
struct Sections {
    lead: usize,
    seat: usize,
    next: usize,
    follower: usize,
    step: usize,
    choices: usize,
    hands: usize,
    variables: Vec<usize>,
    /// For each pile, its squares and then its sums.
    piles: Vec<(usize, usize)>,
    gaps: usize,
    lines: usize,
    /// For each pile, if any has roads: its counts and then its squares.
    roads: usize,
}

/// Hands out runs of inputs. The first input is always there.
struct Numbering(usize);

impl Numbering {
    fn next(&mut self, count: usize) -> usize {
        self.0 += count;
        self.0 - count
    }
}

pub struct Senses {
    sections: Sections,
    /// How many inputs one player has.
    size: usize,
    /// Whether the players begin so differently that each needs weights of his own.
    has_roles: bool,
    /// The steps that a look at a large board costs, however empty it is.
    pub upkeep: u64,
    unit_of_lead: f32,
    players: usize,
    /// For each player, what each square and each pile is to him, in the first player's terms.
    squares: Vec<Vec<u32>>,
    piles: Vec<Vec<usize>>,
    /// By pile.
    ahead: Vec<Vec<Box<[Ahead]>>>,
    /// For each square, the next two on each bearing. Empty if pieces go along tracks.
    lines: Vec<[[u32; 2]; BEARINGS.len()]>,
    sliders: Vec<(PileId, Arc<Rays>)>,
}

/// The inputs of one position, and the space in which they are worked out.
#[derive(Default)]
pub struct Sight {
    pub inputs: Vec<Input>,
    offset: usize,
    /// Players' own pieces: pile, owner, square and count.
    heaps: Vec<(usize, usize, usize, i32)>,
    /// By square: the gaps from the mover's pieces, and from the others'.
    gaps: Vec<[u16; 2]>,
    /// By square: 1 more than its owner.
    owners: Vec<u8>,
    sums: Vec<f32>,
}

/// Much like `x` while that is small, and never beyond 8.
#[inline(always)]
fn gentle(x: f32) -> f32 {
    x / (1.0 + x.abs() / 8.0)
}

impl Sight {
    #[inline(always)]
    fn show(&mut self, index: usize, amount: f32) {
        self.inputs.push(Input { index: ((self.offset + index) % MOST_INPUTS) as u32, amount });
    }

    /// Takes [`GRADES`] inputs.
    #[inline(always)]
    fn show_graded(&mut self, first: usize, amount: i32) {
        if amount != 0 {
            self.show(first, gentle(amount as f32 / 4.0));
            self.show(first + amount.clamp(1, GRADES as i32 - 1) as usize, 1.0);
        }
    }

    /// Takes [`HEIGHTS`] inputs.
    #[inline(always)]
    fn show_height(&mut self, first: usize, count: i32) {
        self.show(first, 1.0);
        if count > 1 {
            self.show(first + 1, 1.0);
            if count > 2 {
                self.show(first + 2, 1.0);
                self.show(first + 3, gentle((count - 2) as f32 / 2.0));
            }
        }
    }

    fn show_sums(&mut self, first: usize, scale: f32) {
        for index in 0..self.sums.len() {
            if self.sums[index] != 0.0 {
                self.show(first + index, gentle(self.sums[index] * scale));
            }
        }
    }
}

impl Senses {
    /// `start` is the state in which the game begins, and `unit_of_lead` a lead that is common in it.
    pub fn new(game: &Game, start: &State, unit_of_lead: u32) -> Self {
        let (players, squares) = (game.players.len(), game.board.square_count() + 1);
        let (piles, of_squares) =
            (game.pieces.piles.len(), game.variables.iter().filter(|it| it.holder == Holder::Square));
        let noticed = game.pieces.ids().filter(|_| piles * squares <= MOST_PILES_FOR_GAPS);
        let ahead: Vec<_> = noticed.map(|pile| squares_ahead(game, pile)).collect();
        let has_tracks = ahead.iter().any(|it| !it.is_empty());
        let has_lines = !has_tracks && game.pieces.piles.iter().any(|pile| pile.owner.is_some());
        let mut numbers = Numbering(1);
        let mut sections = Sections {
            lead: numbers.next(1),
            seat: numbers.next(players),
            next: numbers.next(players + 1),
            follower: numbers.next(players),
            step: numbers.next(game.sides[0].steps.len() + 1),
            choices: numbers.next(GRADES),
            hands: numbers.next(players * THROW_VALUES * HEIGHTS),
            gaps: numbers.next(GAP_KINDS * 16),
            lines: numbers.next(usize::from(has_lines) * piles * 2 * NEIGHBOURS * NEIGHBOURS),
            ..Sections::default()
        };
        for variable in &game.variables {
            let values = if variable.kind == Kind::Square { squares } else { GRADES };
            sections.variables.push(numbers.next(match variable.holder {
                Holder::Game => values,
                Holder::Player => values * players,
                Holder::Square => GRADES * squares,
            }));
        }
        for pile in &game.pieces.piles {
            let marks = game.pieces.marks.len();
            let each = marks + if pile.owner.is_some() { HEIGHTS } else { GRADES };
            sections.piles.push((numbers.next(squares * each), numbers.next(3 * GRADES + marks)));
        }
        let sliders = lone_sliders(game, start);
        sections.roads = numbers.next(if sliders.is_empty() { 0 } else { piles * (ROAD_INPUTS + squares) });
        let mut senses = Self {
            sliders,
            sections,
            size: numbers.0,
            has_roles: false,
            upkeep: (squares * (1 + of_squares.count() + piles / 8) / SQUARES_IN_STEP) as u64,
            unit_of_lead: unit_of_lead as f32,
            players,
            squares: (0..players).map(|viewer| squares_as_seen(game, viewer)).collect(),
            piles: (0..players).map(|viewer| piles_as_seen(game, viewer)).collect(),
            ahead: if has_tracks { ahead } else { Vec::new() },
            lines: if has_lines { (0..squares).map(|it| lines_from(game, it)).collect() } else { Vec::new() },
        };
        senses.has_roles = (1..players).any(|viewer| !senses.sees_as_the_first(viewer, game, start));
        senses
    }

    fn sees_as_the_first(&self, viewer: usize, game: &Game, state: &State) -> bool {
        itertools::iproduct!(game.board.squares(), 0..game.pieces.piles.len()).all(|(square, pile)| {
            let seen = Square(self.squares[viewer][square.0 as usize]);
            state.count(PileId(pile), square) == state.count(PileId(self.piles[viewer][pile]), seen)
        })
    }

    pub fn inputs(&self) -> usize {
        MOST_INPUTS.min(self.size * if self.has_roles { self.players } else { 1 })
    }

    /// The inputs that say how far the mover leads.
    pub fn leads(&self) -> impl Iterator<Item = usize> {
        let roles = if self.has_roles { self.players } else { 1 };
        (0..roles).map(|role| (role * self.size + self.sections.lead) % MOST_INPUTS)
    }

    /// Fills `sight` from a game that is not over. `follower` is he who follows the advice, if anyone must.
    pub fn look(
        &self,
        machine: &mut Machine,
        prompt: Prompt,
        follower: Option<usize>,
        sight: &mut Sight,
    ) -> Result<(), Fault> {
        let (mover, at) = (machine.state().mover(), &self.sections);
        let lead = margin(machine, mover)?;
        let (game, state) = (machine.game(), machine.state());
        let from_mover =
            |player: usize| if player >= mover { player - mover } else { player + self.players - mover };
        sight.inputs.clear();
        sight.offset = if self.has_roles { mover * self.size } else { 0 };
        sight.show(0, 1.0);
        sight.show(at.lead, gentle(lead as f32 / self.unit_of_lead));
        sight.show(at.seat + mover, 0.25);
        sight.show(at.next + from_mover(state.next_player()), 0.5);
        // The input after those of the steps is for a move that is not complete.
        let steps = game.sides[0].steps.len();
        sight.show(at.step + if machine.is_continuing() { steps } else { state.step().min(steps) }, 1.0);
        if state.again() {
            sight.show(at.next + self.players, 1.0);
        }
        if let Some(follower) = follower {
            sight.show(at.follower + from_mover(follower), 1.0);
        }
        if prompt == Prompt::Move {
            sight.show_graded(at.choices, machine.moves().len() as i32);
        }
        for player in 0..self.players {
            state.for_each_held(player, |value, count| {
                let value = (value as usize).min(THROW_VALUES - 1);
                sight.show_height(at.hands + (from_mover(player) * THROW_VALUES + value) * HEIGHTS, count);
            });
        }
        self.see_variables(game, state, from_mover, sight);
        self.see_pieces(game, state, sight);
        if !self.ahead.is_empty() {
            self.see_gaps(mover, sight);
        } else if !self.lines.is_empty() {
            self.see_lines(mover, sight);
            self.see_roads(state, sight);
        }
        Ok(())
    }

    fn see_variables(
        &self,
        game: &Game,
        state: &State,
        from_mover: impl Fn(usize) -> usize,
        sight: &mut Sight,
    ) {
        let squares = &self.squares[state.mover()];
        for (variable, first) in game.variables.iter().zip(&self.sections.variables) {
            let names_a_square = variable.kind == Kind::Square && variable.holder != Holder::Square;
            let values = if names_a_square { squares.len() } else { GRADES };
            let mut show = |cell: usize, seen: usize| {
                let (first, value) = (first + seen * values, state.variable(variable.first + cell));
                match variable.kind {
                    Kind::Player if value >= 0 => sight.show(first + from_mover(value as usize), 1.0),
                    Kind::Truth if value != 0 => sight.show(first, 1.0),
                    Kind::Player | Kind::Truth => {}
                    _ if names_a_square => sight.show(first + squares[value as usize] as usize, 1.0),
                    _ => sight.show_graded(first, value),
                }
            };
            match variable.holder {
                Holder::Game => show(0, 0),
                Holder::Player => (0..self.players).for_each(|player| show(player, from_mover(player))),
                Holder::Square => {
                    (1..squares.len()).for_each(|square| show(square, squares[square] as usize))
                }
            }
        }
    }

    fn see_pieces(&self, game: &Game, state: &State, sight: &mut Sight) {
        let (squares, marks) = (&self.squares[state.mover()], game.pieces.marks.len());
        sight.heaps.clear();
        for (pile, seen) in game.pieces.ids().zip(&self.piles[state.mover()]) {
            let (owner, (first, sums)) = (game.pieces.pile(pile).owner, self.sections.piles[*seen]);
            let each = marks + if owner.is_some() { HEIGHTS } else { GRADES };
            let (mut heaps, mut tallest) = (0, 0);
            sight.sums.clear();
            sight.sums.resize(marks, 0.0);
            state.for_each_heap(pile, |Square(square), count, mut marked| {
                let first = first + squares[square as usize] as usize * each;
                (heaps, tallest) = (heaps + 1, tallest.max(count));
                match owner {
                    Some(owner) => {
                        sight.show_height(first + marks, count);
                        sight.heaps.push((pile.0, owner, square as usize, count));
                    }
                    None => sight.show_graded(first + marks, count),
                }
                while marked != 0 {
                    sight.show(first + marked.trailing_zeros() as usize, 0.5);
                    sight.sums[marked.trailing_zeros() as usize] += count as f32;
                    marked &= marked - 1;
                }
            });
            sight.show_graded(sums, state.total(pile));
            if owner.is_some() {
                sight.show_graded(sums + GRADES, state.total(pile) - heaps);
                sight.show_graded(sums + 2 * GRADES, (tallest - 1).max(0));
            }
            sight.show_sums(sums + 3 * GRADES, 0.5);
        }
    }

    /// How many pieces stand at each distance ahead of another: by whose each is, and apart for those in piles.
    fn see_gaps(&self, mover: usize, sight: &mut Sight) {
        sight.gaps.clear();
        sight.gaps.resize(self.squares[0].len(), [0; 2]);
        for &(pile, owner, square, _) in &sight.heaps {
            for ahead in self.ahead[pile].get(square).into_iter().flatten() {
                sight.gaps[ahead.square as usize][usize::from(owner != mover)] |= ahead.gaps;
            }
        }
        // Added up without a branch, since this is the most of what a position costs.
        let (mut sums, mut found) = ([[0_u16; 16]; GAP_KINDS], 0_u128);
        for &(_, owner, square, count) in &sight.heaps {
            let (side, count) = (usize::from(owner != mover), count.min(u8::MAX.into()) as u16);
            for (behind, gaps) in sight.gaps[square].into_iter().enumerate() {
                let kind = 4 * side + 2 * behind + usize::from(count > 1);
                let gaps = gaps & if behind == side { NEAR_GAPS } else { u16::MAX };
                sums[kind] =
                    from_fn(|gap| sums[kind][gap].saturating_add(count * u16::from(gaps & 1 << gap != 0)));
                found |= u128::from(gaps) << (16 * kind);
            }
        }
        while found != 0 {
            let index = found.trailing_zeros() as usize;
            sight.show(self.sections.gaps + index, gentle(f32::from(sums.as_flattened()[index]) / 2.0));
            found &= found - 1;
        }
    }

    /// How often each pile has each pair of neighbours in a line, straight or slanting.
    fn see_lines(&self, mover: usize, sight: &mut Sight) {
        const OFF_THE_BOARD: u8 = u8::MAX;
        sight.owners.clear();
        sight.owners.resize(self.lines.len(), 0);
        sight.owners[0] = OFF_THE_BOARD;
        sight.heaps.iter().for_each(|&(_, owner, square, _)| sight.owners[square] = owner as u8 + 1);
        sight.sums.clear();
        sight.sums.resize(self.piles[0].len() * 2 * NEIGHBOURS * NEIGHBOURS, 0.0);
        for &(pile, owner, square, _) in &sight.heaps {
            let neighbour = |square: u32| match sight.owners[square as usize] {
                0 => 0,
                OFF_THE_BOARD => 1,
                other => 2 + usize::from(usize::from(other) != owner + 1),
            };
            for (bearing, [near, far]) in self.lines[square].into_iter().enumerate() {
                let kind = 2 * self.piles[mover][pile] + bearing / 2 % 2;
                sight.sums[(kind * NEIGHBOURS + neighbour(near)) * NEIGHBOURS + neighbour(far)] += 1.0;
            }
        }
        sight.show_sums(self.sections.lines, 0.25);
    }

    /// Follows [`Senses::see_lines`], which finds the owners of the squares.
    fn see_roads(&self, state: &State, sight: &mut Sight) {
        let (squares, owners) = (&self.squares[state.mover()], std::mem::take(&mut sight.owners));
        for (pile, rays) in &self.sliders {
            let first =
                self.sections.roads + self.piles[state.mover()][pile.0] * (ROAD_INPUTS + squares.len());
            state.for_each_heap(*pile, |Square(from), _, _| {
                let reach = |square: usize| sight.show(first + ROAD_INPUTS + squares[square] as usize, 0.5);
                let counts = roads(rays, from as usize, |square| owners[square] == 0, reach);
                for (index, count) in counts.into_iter().enumerate().filter(|(_, count)| *count > 0) {
                    sight.show_height(first + index * HEIGHTS, count);
                }
            });
        }
        sight.owners = owners;
    }
}

fn squares_as_seen(game: &Game, viewer: usize) -> Vec<u32> {
    let (board, players) = (&game.board, game.players.len());
    let seen = |square: Square| match (board.cell_of(square), board.store_at(square).and_then(|it| it.owner))
    {
        (Some(cell), _) => {
            let Cell { row, column } = game.turned(viewer, cell, true);
            (row - 1) * board.columns + column
        }
        // The stores of one name are numbered in the order of their owners.
        (None, Some(owner)) => square.0 - owner as u32 + ((owner + players - viewer) % players) as u32,
        (None, None) => square.0,
    };
    (0..=board.square_count() as u32).map(Square).map(seen).collect()
}

fn piles_as_seen(game: &Game, viewer: usize) -> Vec<usize> {
    let (piles, players) = (&game.pieces.piles, game.players.len());
    let seen = piles.iter().enumerate().map(|(index, pile)| {
        let owner = pile.owner.map(|owner| (owner + players - viewer) % players);
        piles
            .iter()
            .position(|it| (it.owner, &it.noun, &it.kind) == (owner, &pile.noun, &pile.kind))
            .unwrap_or(index)
    });
    seen.collect()
}

/// 0 stands for what is off the board.
fn lines_from(game: &Game, square: usize) -> [[u32; 2]; BEARINGS.len()] {
    BEARINGS.map(|(rows, columns)| {
        let ahead = |steps: i32| {
            let Cell { row, column } = game.board.cell_of(Square(square as u32))?;
            let row = row.checked_add_signed(rows * steps)?;
            game.board.square_at(Cell { row, column: column.checked_add_signed(columns * steps)? })
        };
        [1, 2].map(|steps| ahead(steps).map_or(0, |it| it.0))
    })
}
