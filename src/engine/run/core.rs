//! The closures of a game, and what they work on: the state, and scratch space that is reused from move to move.

use std::sync::{Arc, LazyLock};

use super::memory::{Memory, Recent};
use super::moves::{Menu, Move, PathStep};
use crate::apparatus::ClauseId;
use crate::compile::ir::Slot;
use crate::compile::{Game, Verdict};
use crate::diagnostic::Span;
use crate::engine::event::Event;
use crate::engine::fault::{MAX_MOVES_IN_POSITION, MAX_STACK, MAX_WORK, Problem, SHOWN_DISCOUNT};
use crate::engine::state::{Cell, State};
use crate::plan::Watch;
use crate::syntax::Moment;

pub type Code<T> = Box<dyn Fn(&mut Core) -> T + Send + Sync>;
pub type Test = Code<bool>;
/// Adds the moves of a form to the list, and returns whether the search is over.
pub type Generator = Code<bool>;
pub type MoveCode = Box<dyn Fn(&mut Core, &Move) + Send + Sync>;
/// Built when first needed, which may be never.
pub type Lazy<T> = LazyLock<T, Box<dyn FnOnce() -> T + Send>>;

pub struct Block(pub Box<[Code<()>]>);

impl Block {
    #[inline(always)]
    pub fn run(&self, core: &mut Core) {
        for effect in &self.0 {
            effect(core);
        }
    }
}

pub struct GameCode {
    pub game: Arc<Game>,
    pub watch: Watch,
    pub sides: Vec<SideCode>,
    /// See [`Game::host_cell`].
    pub host_cell: Cell,
    /// The searches of each `can` and `most`.
    pub questions: Vec<Lazy<Vec<Generator>>>,
}

/// See [`crate::plan::SidePlan`].
pub struct SideCode {
    pub setup: Block,
    pub on_turn_start: Block,
    pub on_turn_end: Block,
    pub on_throw: Block,
    pub steps: Vec<StepCode>,
    pub forms: Vec<FormCode>,
    /// The searches that the other kind of play, watched or unwatched, makes.
    pub other_searches: Lazy<Vec<Generator>>,
    pub endings: Vec<EndingCode>,
    pub may_be_over: Test,
    pub endings_name: Option<u64>,
    pub turns_plainly: bool,
    pub next_player: usize,
    /// See [`Game::sequel_cells_of`]. In a game without sequels they are always zero.
    pub sequel_cells: [Cell; 2],
    pub only_form: Option<usize>,
    /// With the test for doubt, if there can be any.
    pub menu: Option<(Menu, Option<Test>)>,
    pub asks_if_stuck: bool,
    pub score: Code<i32>,
    pub tallies: Vec<TallyCode>,
    pub probes: Vec<Test>,
}

pub struct FormCode {
    pub search: Generator,
    pub bit: u64,
    pub play: MoveCode,
    pub span: Span,
}

pub struct StepCode {
    pub condition: Option<Test>,
    pub action: ActionCode,
    pub clause: ClauseId,
    pub span: Span,
}

// A tag of its own is quicker to read.
#[repr(u8)]
pub enum ActionCode {
    Throw(usize),
    Offer {
        forms: Vec<usize>,
        /// The same, in the order in which they are searched.
        searched: Vec<usize>,
        chooser: Option<Code<i32>>,
        needs_a_throw: bool,
        repeatedly: bool,
        otherwise: Option<Block>,
    },
    Effects(Block),
    /// A `go to` and nothing else.
    Jump(usize),
}

pub struct EndingCode {
    pub condition: Test,
    pub effects: Block,
    pub clause: ClauseId,
}

pub struct TallyCode {
    pub measure: usize,
    pub moment: Moment,
    pub is_denominator: bool,
    pub amount: Code<i32>,
}

/// The sums of one declared measure over the game so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TallyTotal {
    pub added: i64,
    pub per: i64,
}

/// A power of two, so that masking an index spares the bounds check.
const FRAMES: usize = 32;
const SLOTS: usize = FRAMES * Slot::FRAME as usize;

const RECENT: usize = 1024;

/// The slots that describe a motion.
type MotionSlots = [i32; Slot::FIRST_FREE as usize];

pub struct Core<'p> {
    pub code: &'p GameCode,
    /// The mover's rules.
    pub side: &'p SideCode,
    pub state: State,
    base: i32,
    /// Where the thread's stack stood when the outermost frame was opened.
    stack_top: usize,
    /// Lists that are being gone through.
    pub stack: Vec<i32>,
    /// Lists that a `let` has fixed, until the next throw, move or step.
    pub kept: Vec<i32>,
    pub path: Vec<PathStep>,
    pub moves: Vec<Move>,
    /// A search is over once `moves` has more than so many.
    pub enough: usize,
    /// The legal moves, if they were looked up instead of being put in `moves`.
    pub looked_up: Option<&'p [Move]>,
    /// Work that may still be done. Below zero every loop stops, which is how a fault unwinds.
    pub fuel: i64,
    pub fault: Option<(Problem, Option<Span>)>,
    /// Grows whenever the state changes.
    pub changes: u64,
    /// The clauses that are waiting for an answer, a bit for each.
    pub asking: u64,
    pub memory: Memory,
    /// Whether a `most` has run out of tries, in the `shown` that is being judged.
    pub is_undecided: bool,
    /// While the legal moves are being found: the forms that have given a move, a bit for each.
    pub fruitful: u64,
    pub max_turns: u32,
    /// The turn in which a move was last played.
    pub last_moved: u32,
    /// The count of changes when the endings were last tried.
    pub tested_at: u64,
    /// The hash of the pieces and the name of the endings, when these were last found not to hold.
    pub calm: Option<u64>,
    /// How many moves deep play is only imagined.
    pub lookahead: usize,
    pub jump: Option<usize>,
    pub verdict: Verdict,
    pub is_stuck: bool,
    pub is_repeated: bool,
    pub clause: ClauseId,
    pub events: Vec<Event>,
    pub tallies: Vec<TallyTotal>,
    slots: [i32; SLOTS],
    recent: [Recent; RECENT],
}

impl<'p> Core<'p> {
    pub fn new(code: &'p GameCode, state: State, max_turns: u32) -> Box<Self> {
        Box::new(Self {
            code,
            side: &code.sides[0],
            state,
            base: 0,
            stack_top: 0,
            stack: Vec::new(),
            kept: Vec::new(),
            path: Vec::new(),
            moves: Vec::new(),
            enough: MAX_MOVES_IN_POSITION,
            looked_up: None,
            fuel: MAX_WORK,
            fault: None,
            changes: 1,
            asking: 0,
            memory: Memory::default(),
            is_undecided: false,
            fruitful: 0,
            max_turns,
            last_moved: 0,
            tested_at: 0,
            calm: None,
            lookahead: 0,
            jump: None,
            verdict: Verdict::NoWinner,
            is_stuck: false,
            is_repeated: false,
            clause: ClauseId::default(),
            events: Vec::new(),
            tallies: vec![TallyTotal::default(); code.game.measure_is_ratio.len()],
            slots: [0; SLOTS],
            recent: [Recent::default(); RECENT],
        })
    }

    #[inline(always)]
    pub fn get(&self, slot: Slot) -> i32 {
        self.slots[(self.base + slot.0) as usize % SLOTS]
    }

    #[inline(always)]
    pub fn set(&mut self, slot: Slot, value: i32) {
        self.slots[(self.base + slot.0) as usize % SLOTS] = value;
    }

    /// The slots of the present frame that describe a motion.
    #[inline(always)]
    pub fn motion(&mut self) -> &mut MotionSlots {
        let frame = self.base as usize / Slot::FRAME as usize % FRAMES;
        &mut self.slots.as_chunks_mut::<{ Slot::FRAME as usize }>().0[frame].as_chunks_mut().0[0]
    }

    /// Fills some of them.
    #[inline(always)]
    pub fn describe<const N: usize>(&mut self, values: [(Slot, i32); N]) {
        let motion = self.motion();
        for (slot, value) in values {
            motion[slot.0 as usize] = value;
        }
    }

    /// The path of the motion in the present frame.
    #[inline]
    pub fn path_range(&self) -> std::ops::Range<usize> {
        let end = (self.get(Slot::PATH_END) as usize).min(self.path.len());
        (self.get(Slot::PATH_START) as usize).min(end)..end
    }

    #[inline(always)]
    pub fn has_taken(&self, link: u16) -> bool {
        !self.path.is_empty() && self.path[self.path_range()].iter().any(|step| step.link == Some(link))
    }

    #[inline(always)]
    pub fn legal_moves(&self) -> &[Move] {
        self.looked_up.unwrap_or(&self.moves)
    }

    /// Adds a move to those found, and returns whether the search is over.
    #[inline(always)]
    pub fn offer(&mut self, found: Move) -> bool {
        self.moves.push(found);
        self.moves.len() > self.enough
    }

    /// After a search for all the moves has been stopped.
    #[cold]
    pub fn mind_the_number_of_moves(&mut self) {
        if self.moves.len() > MAX_MOVES_IN_POSITION {
            self.fail(Problem::TooManyMoves, None);
        }
    }

    /// Returns whether work must stop.
    #[inline(always)]
    pub fn burn(&mut self, work: usize) -> bool {
        self.fuel -= work as i64;
        self.fuel < 0
    }

    /// For work that the rules limit themselves. A little of it is charged all the same, so that it cannot
    /// be repeated without end.
    pub fn with_own_fuel<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.fuel < 0 {
            return work(self);
        }
        let outer = std::mem::replace(&mut self.fuel, MAX_WORK);
        let result = work(self);
        if self.fuel >= 0 {
            self.fuel = outer - (MAX_WORK - self.fuel) / SHOWN_DISCOUNT;
        }
        result
    }

    #[cold]
    pub fn fail(&mut self, problem: Problem, span: Option<Span>) {
        // What goes wrong while running out of fuel is only a consequence of that.
        if self.fault.is_none()
            && (self.fuel >= 0 || matches!(problem, Problem::EndlessLoop | Problem::SearchTooLong))
        {
            self.fault = Some((problem, span));
        }
        self.fuel = -1;
    }

    /// Runs `work` with fresh slots, and leaves no path behind.
    #[inline(always)]
    pub fn in_frame<T: Default>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        // Each question may be as deep as the limits allow, so only the stack itself shows what they come to.
        let base = self.base;
        let here = std::ptr::from_ref(&base).addr();
        self.stack_top = if base == 0 { here } else { self.stack_top };
        if (base + 2 * Slot::FRAME) as usize > SLOTS || self.stack_top.abs_diff(here) > MAX_STACK {
            self.fail(Problem::TooDeep, None);
            return T::default();
        }
        let path_length = self.path.len();
        self.base += Slot::FRAME;
        let result = work(self);
        self.base -= Slot::FRAME;
        self.path.truncate(path_length);
        result
    }

    /// Runs `work`, then undoes all that it did to the game.
    pub fn imagine<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        // A larger board is allowed fewer tries, since each takes longer.
        self.burn(self.state.layout().heap_count() / 8 + 1);
        self.catch_up();
        let checkpoint = self.state.checkpoint();
        let (changes, jump, kept) = (self.changes, self.jump.take(), self.kept.len());
        self.lookahead += 1;
        let result = work(self);
        self.lookahead -= 1;
        (self.changes, self.jump) = (changes, jump);
        self.kept.truncate(kept);
        self.state.undo(checkpoint);
        result
    }

    /// A result that was kept. Its work is charged again, so that no limit depends on what a machine did before.
    #[inline(always)]
    pub fn recall(&mut self, key: u64) -> Option<i32> {
        let recent = self.recent[key as usize % RECENT];
        (recent.key == key && !self.burn(recent.work as usize)).then_some(recent.value)
    }

    /// `fuel` is what there was before it was worked out.
    #[inline(always)]
    pub fn keep(&mut self, key: u64, value: i32, fuel: i64) {
        if self.fuel >= 0 {
            self.recent[key as usize % RECENT] = Recent { key, value, work: (fuel - self.fuel) as u32 };
        }
    }

    /// Must come before the memory is asked.
    #[inline(always)]
    pub fn catch_up(&mut self) {
        if self.lookahead == 0 {
            self.memory.catch_up(self.changes);
        }
    }

    /// Whether what happens now happens in the game, rather than in answer to a question.
    pub fn is_real(&self) -> bool {
        self.lookahead == 0 && self.asking == 0
    }

    pub fn report(&mut self, event: Event) {
        if self.is_real() {
            self.events.push(event);
        }
    }

    #[inline(always)]
    pub fn trace(&mut self, event: Event) {
        if self.code.watch == Watch::Everything {
            self.report(event);
        }
    }

    /// Adds to the declared measures, from the view of `player`.
    pub fn tally(&mut self, player: usize, moment: Moment) {
        if !self.is_real() {
            return;
        }
        let (code, motion) = (self.code, *self.motion());
        for tally in code.sides[player].tallies.iter().filter(|tally| tally.moment == moment) {
            let amount = i64::from(self.in_frame(|core| {
                *core.motion() = motion;
                (tally.amount)(core)
            }));
            let total = &mut self.tallies[tally.measure];
            let sum = if tally.is_denominator { &mut total.per } else { &mut total.added };
            *sum = sum.saturating_add(amount);
        }
    }
}
