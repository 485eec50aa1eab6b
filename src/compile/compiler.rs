//! The compiler's own state, and the order of its work.
//!
//! Its methods are spread over the files of this module, one for each kind of construct. A method
//! that meets a fault notes it and returns [`Reported`]; callers go on with the next statement or
//! clause, so that one run finds every fault.
//!
//! The methods recurse [`MAX_NESTING`] deep. Those marked `inline(never)` would otherwise add their
//! locals to the frame of every level, and the deepest rules would not fit a stack of 1 MB.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::figures::Figures;
use super::forms::Plan;
use super::game::Game;
use super::ir::{Expr, List, Side, Slot};
use super::neighbourhood::Neighbourhood;
use super::questions::Pending;
use super::value::Value;
use crate::apparatus::{Apparatus, ClauseId, ParamValue, Rules};
use crate::diagnostic::{self, Code, Diagnostic, Span};
use crate::syntax::{self, Advice, Rule, Script};

/// Expressions compiled, with definitions written out at each use.
const MAX_WORK: usize = 3_000_000;
const MAX_NESTING: usize = 300;
/// The same, counting through the lists and pieces that are written out wherever their names are used.
const MAX_WRITTEN_OUT: usize = 1_000;

/// A fault has been noted, or follows from one that has.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reported;

pub(super) type Compiled<T> = Result<T, Reported>;

#[derive(Clone)]
pub(super) enum Local {
    /// A slot, or a value that is known before play.
    Value(Value),
    /// A list or pieces, to be written out at each use, and how many levels deep that is.
    WrittenOut(Value, usize),
    Faulty,
    /// In sight, but not to be used here, for this reason.
    OutOfReach(&'static str),
}

impl Local {
    pub fn new(value: Value, height: usize) -> Self {
        match value {
            Value::One(..) | Value::Many(_, List::Fixed { .. }) => Self::Value(value),
            _ => Self::WrittenOut(value, height),
        }
    }
}

/// What is known of the move that is being judged or made.
#[derive(Clone, Default)]
pub(super) struct MoveView {
    pub motion: Option<MotionView>,
    pub has_here: bool,
    pub spent: Option<List>,
    /// The player and the form, while it is only being judged.
    pub judged: Option<(usize, usize)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MotionView {
    /// The path is still being found.
    Walking,
    Carried,
    Sown,
    /// A measure sees motions of every kind.
    Any,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Purpose {
    #[default]
    Rule,
    Ending,
    Constant,
    /// A constant in which tracks stand for their places.
    LinkEnd,
    /// Measures and examples, which do not affect play.
    Observation,
}

#[derive(Clone, Default)]
pub(super) struct Scope<'a> {
    /// The player from whose view the rules speak.
    pub viewer: usize,
    pub locals: Vec<(&'a str, Local)>,
    pub judging: Option<MoveView>,
    /// The form whose `for` and `let` names are among the locals.
    pub form: Option<usize>,
    /// The player whose move is being carried out, in its effects and in an `after`.
    pub acting: Option<usize>,
    /// A further `carry` or `sow` of that move, which has changed its names.
    pub moved_again: Option<Span>,
    pub clause: Option<ClauseId>,
    pub purpose: Purpose,
    /// Those that the `shown` around it allows each `most`.
    pub tries: Option<i32>,
}

impl Scope<'_> {
    /// That of the move that is being judged or made.
    pub fn motion(&self) -> Option<MotionView> {
        self.judging.as_ref()?.motion
    }

    pub fn judged(&self) -> Option<(usize, usize)> {
        self.judging.as_ref()?.judged
    }
}

pub(super) struct Compiler<'a> {
    pub apparatus: &'a Apparatus,
    pub rules: &'a Rules<'a>,
    /// The clauses in force, but for `pieces`.
    pub named: FxHashMap<&'a str, ClauseId>,
    pub game: Game,
    pub faults: Vec<Diagnostic>,
    pub has_failed: bool,
    pub scope: Scope<'a>,
    pub next_slot: i32,
    /// The definitions and triggers that are being written out, to catch those that need themselves.
    pub open: Vec<ClauseId>,
    pub used: FxHashSet<ClauseId>,
    pub params: FxHashMap<ClauseId, Compiled<ParamValue>>,
    pub throw_names: FxHashMap<&'a str, Compiled<i32>>,
    pub figures: Figures,
    pub neighbourhood: Neighbourhood,
    pub line_numbers: FxHashMap<Box<[i32]>, i32>,
    pub places: Arc<[i32]>,
    /// Warnings that hold only if pieces turn out to remember their places.
    pub whole_squares: Vec<Diagnostic>,
    pub plans: Vec<Plan<'a>>,
    /// The forms that each offer makes.
    pub offers: Vec<Vec<usize>>,
    /// For each player and form: its names, and its first free slot.
    pub form_scopes: Vec<Vec<(Scope<'a>, i32)>>,
    pub pending: Vec<Pending<'a>>,
    /// None stands for all the clauses that ask what is `attacked`.
    pub askers: Vec<Option<ClauseId>>,
    /// The bits of the present clause, once it has asked a question.
    pub asked: u64,
    work: usize,
    nesting: usize,
    /// How many levels deep the deepest part of the present level is, of those compiled so far.
    pub height: usize,
}

pub(super) fn compile<'a>(
    rules: &'a Rules<'a>,
    script: Option<&'a Script>,
    advice: Option<&'a Advice>,
) -> Result<Game, Vec<Diagnostic>> {
    let mut compiler = Compiler::new(rules);
    if compiler.whole(script, advice).is_ok() && !compiler.has_failed {
        return Ok(compiler.game);
    }
    diagnostic::tidy(&mut compiler.faults);
    Err(compiler.faults)
}

impl<'a> Compiler<'a> {
    fn new(rules: &'a Rules<'a>) -> Self {
        let apparatus = rules.apparatus;
        let not_nouns =
            rules.clauses.iter().filter(|id| !matches!(apparatus.clause(**id).rule, Rule::Pieces { .. }));
        let game =
            Game { title_span: apparatus.title_span(), clauses: rules.clauses.clone(), ..Game::default() };
        Self {
            apparatus,
            rules,
            named: not_nouns.map(|id| (apparatus.clause_name(*id), *id)).collect(),
            game,
            faults: Vec::new(),
            has_failed: false,
            scope: Scope::default(),
            next_slot: Slot::FIRST_FREE,
            open: Vec::new(),
            used: FxHashSet::default(),
            params: FxHashMap::default(),
            throw_names: FxHashMap::default(),
            figures: Figures::default(),
            neighbourhood: Neighbourhood::default(),
            line_numbers: FxHashMap::default(),
            places: Arc::default(),
            whole_squares: Vec::new(),
            plans: Vec::new(),
            offers: Vec::new(),
            form_scopes: Vec::new(),
            pending: Vec::new(),
            askers: Vec::new(),
            asked: 0,
            work: 0,
            nesting: 0,
            height: 0,
        }
    }

    fn whole(&mut self, script: Option<&'a Script>, advice: Option<&'a Advice>) -> Compiled<()> {
        let (players, params) = (self.players(), self.all_params());
        players.and(params)?;
        self.teams()?;
        self.board()?;
        self.labels();
        self.pieces()?;
        self.throw_tables();
        self.all_figures();
        self.variables();
        self.plan_forms();
        self.plan_sequels();
        let steps = self.order_steps();
        for viewer in 0..self.game.players.len() {
            let mut side =
                Side { forms: self.forms(viewer), steps: self.steps(viewer, &steps), ..Side::default() };
            self.turn_triggers(viewer, &mut side);
            self.endings(viewer, &mut side);
            self.observers(viewer, script, &mut side);
            self.game.sides.push(side);
        }
        self.game.opening = script.and_then(|script| self.position(script.position.as_ref()?).ok());
        advice.into_iter().for_each(|advice| self.advise(advice));
        self.answer_pending();
        self.check_references();
        self.check_unused_definitions();
        self.note_optional_offers();
        self.note_nothing_passed();
        self.note_shared_setup();
        self.note_idle_wordings();
        self.game.remembers_places = self.figures.some_walk_passes_a_square_twice();
        if self.game.remembers_places {
            self.game.warnings.append(&mut self.whole_squares);
        }
        Ok(())
    }

    pub fn clause(&self, id: ClauseId) -> &'a syntax::Clause {
        self.apparatus.clause(id)
    }

    /// The clauses in force, in order.
    pub fn clauses(&self) -> impl Iterator<Item = (ClauseId, &'a syntax::Clause)> + Clone + use<'a> {
        let apparatus = self.apparatus;
        self.rules.clauses.iter().map(move |id| (*id, apparatus.clause(*id)))
    }

    pub fn find(&self, name: &str) -> Option<(ClauseId, &'a Rule)> {
        self.named.get(name).map(|id| (*id, &self.clause(*id).rule))
    }

    pub fn report(&mut self, fault: Diagnostic) -> Reported {
        // After a limit has been passed, everything fails.
        if self.work <= MAX_WORK {
            self.faults.push(fault);
        }
        self.give_up()
    }

    /// Fails for a reason that has been reported already.
    pub fn give_up(&mut self) -> Reported {
        self.has_failed = true;
        Reported
    }

    pub fn fault<T>(
        &mut self,
        code: Code,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Compiled<T> {
        Err(self.report(Diagnostic::error(code, span, message).help(help)))
    }

    pub fn warn(&mut self, code: Code, span: Span, message: &str, help: &str) {
        self.game.warnings.push(Diagnostic::warning(code, span, message).help(help));
    }

    pub fn charge(&mut self, work: usize, span: Span) -> Compiled<()> {
        if self.work + work > MAX_WORK {
            let help = "Definitions and options are written out at each use, and here they multiply.";
            self.report(
                Diagnostic::error(Code::Limit, span, "these rules are too large to compile").help(help),
            );
        }
        self.work += work;
        if self.work > MAX_WORK { Err(Reported) } else { Ok(()) }
    }

    pub fn nested<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Compiled<T>) -> Compiled<T> {
        self.charge(1, span)?;
        if self.nesting >= MAX_NESTING {
            return Err(self.too_deep(span, MAX_NESTING));
        }
        self.nesting += 1;
        let (result, height) = self.measured(work);
        self.nesting -= 1;
        self.height = self.height.max(height + 1);
        result
    }

    /// What `work` compiles, and how many levels deep that is.
    pub fn measured<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, usize) {
        let siblings = std::mem::take(&mut self.height);
        let result = work(self);
        (result, std::mem::replace(&mut self.height, siblings))
    }

    /// Accounts for one use of a [`Local::WrittenOut`].
    pub fn write_out(&mut self, value: Value, height: usize, span: Span) -> Compiled<Value> {
        if self.nesting + height > MAX_WRITTEN_OUT {
            return Err(self.too_deep(span, MAX_WRITTEN_OUT));
        }
        self.height = self.height.max(height);
        self.charge(value.size(), span).map(|()| value)
    }

    fn too_deep(&mut self, span: Span, limit: usize) -> Reported {
        let help = format!("Blocks, operations and definitions may be {limit} deep in all.");
        self.report(Diagnostic::error(Code::Limit, span, "this is nested too deeply").help(help))
    }

    pub fn slot(&mut self, span: Span) -> Compiled<Slot> {
        if self.next_slot >= Slot::FIRST_RESERVED {
            let help = "Each `let`, `for`, `where` and argument counts, in a move and all the clauses that apply to it.";
            return self.fault(
                Code::Limit,
                span,
                format!("more than {} values are named here", Slot::FIRST_RESERVED - Slot::FIRST_FREE),
                help,
            );
        }
        self.next_slot += 1;
        Ok(Slot(self.next_slot - 1))
    }

    pub fn in_scope<T>(&mut self, scope: Scope<'a>, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = work(self);
        self.scope = outer;
        result
    }

    /// Compiles something that runs by itself, and so may use every slot.
    pub fn unit<T>(&mut self, viewer: usize, purpose: Purpose, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.next_slot, Slot::FIRST_FREE);
        let result = self.in_scope(Scope { viewer, purpose, ..Scope::default() }, work);
        self.next_slot = outer;
        result
    }

    /// Compiles a constant, as the first player sees it.
    pub fn before_play<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.unit(0, Purpose::Constant, work)
    }

    /// Forgets, after `work`, the names that it has brought in.
    pub fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let length = self.scope.locals.len();
        let result = work(self);
        self.scope.locals.truncate(length);
        result
    }

    pub fn viewed_by<T>(&mut self, viewer: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope.viewer, viewer);
        let result = work(self);
        self.scope.viewer = outer;
        result
    }

    /// What `work` gives as each player in turn sees it, up to the first fault.
    pub fn in_every_view<T>(&mut self, mut work: impl FnMut(&mut Self) -> Compiled<T>) -> Compiled<Vec<T>> {
        (0..self.game.players.len()).map(|viewer| self.viewed_by(viewer, &mut work)).collect()
    }

    /// Compiles part of a clause. The condition returned with it switches the clause off while a
    /// question of its own is being answered.
    pub fn as_clause<T>(&mut self, clause: ClauseId, work: impl FnOnce(&mut Self) -> T) -> (T, Expr) {
        let outer = (self.scope.clause.replace(clause), std::mem::take(&mut self.asked));
        let result = work(self);
        let is_awake = if self.asked == 0 { Expr::TRUE } else { Expr::Asking(self.asked).negated() };
        (self.scope.clause, self.asked) = outer;
        (result, is_awake)
    }

    /// Writes out a definition, unless it is needed for its own value.
    pub fn defining<T>(
        &mut self,
        id: ClauseId,
        used_at: Span,
        work: impl FnOnce(&mut Self) -> Compiled<T>,
    ) -> Compiled<T> {
        if self.open.contains(&id) {
            let name = &self.clause(id).name;
            let fault = Diagnostic::error(
                Code::CircularDefinition,
                used_at,
                format!("`{}` is defined by way of itself", name.text),
            );
            return Err(
                self.report(fault.also(name.span, "defined here").help("Say what it is without using it."))
            );
        }
        self.used.insert(id);
        self.open.push(id);
        let result = work(self);
        self.open.pop();
        result
    }
}

/// Like collecting into a `Result`, but goes on after a fault so that the rest are found too.
pub(super) fn gather<T>(results: impl IntoIterator<Item = Compiled<T>>) -> Compiled<Vec<T>> {
    let mut is_sound = true;
    let values =
        results.into_iter().filter_map(|result| result.map_err(|Reported| is_sound = false).ok()).collect();
    if is_sound { Ok(values) } else { Err(Reported) }
}
