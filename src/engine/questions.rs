//! `can`, `most`, `afterwards` and `shown`.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::core::Core;
use super::fault::{MAX_DEPTH, Problem};
use super::fingerprint::fingerprint_in_turn;
use super::generate::Goal;
use super::hoist::borrowed_slots;
use super::machine::Move;
use super::program::{Lower, Program, Watch};
use super::quick::Quick;
use super::search::{Generator, MoveReader};
use super::values::Number;
use crate::compile::ir::{Expr, Question, Slot};

/// The answer of a `most` that has run out of tries.
const UNDECIDED: i32 = -1;

pub(super) struct QuestionCode {
    /// Built when first asked, since many questions never are.
    finders: OnceLock<Vec<Generator>>,
    collectors: OnceLock<Vec<Generator>>,
    /// Where the answer is remembered, if it depends on the position alone. Equal questions share it.
    memory: Option<usize>,
}

/// The last answer to a question, and the circumstances in which it holds.
#[derive(Clone, Copy, Default)]
pub(super) struct Answer {
    circumstances: (u64, u64, i32),
    value: i32,
}

impl Program {
    fn searches(&self, question: usize, goal: Goal) -> &[Generator] {
        let code = &self.questions[question];
        (if goal == Goal::Find { &code.finders } else { &code.collectors }).get_or_init(|| {
            let question = &self.game().questions[question];
            let lower = self.lower(question.player, Watch::Nothing);
            question.forms.iter().map(|(form, wanted)| lower.generator(*form, wanted, goal)).collect()
        })
    }
}

/// Runs `work` with the asking clause set aside, unless the answer is known already.
#[inline(always)]
fn answer(
    core: &mut Core,
    question: usize,
    asker: u64,
    bound: i32,
    work: impl FnOnce(&mut Core) -> i32,
) -> i32 {
    let memory = core.program.questions[question].memory.filter(|_| core.lookahead == 0);
    let circumstances = (core.changes, core.asking, bound);
    if let Some(known) =
        memory.map(|memory| core.answers[memory]).filter(|it| it.circumstances == circumstances)
    {
        return known.value;
    }
    if core.burn(1) {
        return 0;
    }
    core.asking |= asker;
    let value = work(core);
    core.asking = circumstances.1;
    if let Some(memory) = memory {
        core.answers[memory] = Answer { circumstances, value };
    }
    value
}

impl Lower<'_> {
    pub fn question_code(&self, index: usize) -> QuestionCode {
        let questions = &self.game.questions;
        let is_self_contained = borrowed_slots(self.game, index).is_empty();
        let memory =
            questions.iter().position(|question| *question == questions[index]).filter(|_| is_self_contained);
        QuestionCode { finders: OnceLock::new(), collectors: OnceLock::new(), memory }
    }

    pub fn can(&self, question: usize, wanted: bool) -> Quick {
        let asker = self.game.questions[question].asker;
        let search = || Quick::other(move |core| can(core, question, asker) == wanted);
        self.hindsight(question, wanted).unwrap_or_else(search)
    }

    pub fn most(&self, question: usize, bound: &Expr) -> Number {
        let (&Question { asker, tries, span, .. }, bound) =
            (&self.game.questions[question], self.number(bound));
        let search = move |core: &mut Core, bound| {
            let tries_left = tries.map_or(i64::MAX, |tries| tries.max(0).into());
            let mut search = RunSearch { question, known: FxHashMap::default(), tries_left };
            let longest = match tries {
                Some(_) => core.with_own_fuel(|core| search.longest(core, bound)),
                None => search.longest(core, bound),
            };
            if core.fuel < 0 {
                core.fail(Problem::SearchTooLong, Some(span.0));
            }
            if search.tries_left < 0 { UNDECIDED } else { longest }
        };
        Number::code(move |core| {
            if tries.is_some() && core.is_undecided {
                return 0;
            }
            let bound = bound.get(core).max(0);
            let longest = answer(core, question, asker, bound, |core| search(core, bound));
            core.is_undecided |= longest == UNDECIDED;
            longest.max(0)
        })
    }

    pub fn shown(&self, condition: &Expr, wanted: bool) -> Quick {
        let condition = self.test(condition);
        Quick::other(move |core| {
            let outer = std::mem::take(&mut core.is_undecided);
            let holds = condition(core);
            (holds & !std::mem::replace(&mut core.is_undecided, outer)) == wanted
        })
    }

    pub fn afterwards(&self, player: usize, index: usize, asker: u64, value: &Expr) -> Number {
        let form = &self.game.sides[player].forms[index];
        let (reader, value) = (MoveReader::new(index, form), Lower { searched: None, ..*self }.number(value));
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

#[inline(never)]
fn can(core: &mut Core, question: usize, asker: u64) -> bool {
    let search = |core: &mut Core| {
        let searches = core.program.searches(question, Goal::Find);
        core.in_frame(|core| searches.iter().any(|search| search(core))).into()
    };
    answer(core, question, asker, -1, search) != 0
}

fn play(core: &mut Core, player: usize, chosen: &Move) {
    let form = &core.program.sides[player].forms[usize::from(chosen.form)];
    core.in_frame(|core| (form.play)(core, chosen));
}

/// One search for the longest run of moves.
struct RunSearch {
    question: usize,
    /// Only exact results, since a search that reaches its bound ends all the searches around it.
    known: FxHashMap<u64, i32>,
    /// Below zero, the search is given up.
    tries_left: i64,
}

impl RunSearch {
    fn longest(&mut self, core: &mut Core, bound: i32) -> i32 {
        let (program, start) = (core.program, core.moves.len());
        let asked = &program.game().questions[self.question];
        if core.lookahead > MAX_DEPTH {
            core.fail(Problem::TooDeep, Some(asked.span.0));
        }
        if bound == 0 || core.burn(1) {
            return 0;
        }
        let search = |core: &mut Core, goal| {
            core.in_frame(|core| program.searches(self.question, goal).iter().any(|search| search(core)))
        };
        if bound == 1 {
            return search(core, Goal::Find).into();
        }
        let key = fingerprint_in_turn(&core.state.position);
        if let Some(longest) = self.known.get(&key) {
            // It may have been reached by fewer moves, and so under a greater bound.
            return bound.min(*longest);
        }
        search(core, Goal::Collect);
        let mut longest = 0;
        for index in start..core.moves.len() {
            self.tries_left -= 1;
            if self.tries_left < 0 {
                break;
            }
            let chosen = core.moves[index];
            let rest = core.imagine(|core| {
                play(core, asked.player, &chosen);
                if core.jump.is_some() { 0 } else { self.longest(core, bound - 1) }
            });
            longest = longest.max(1 + rest);
            if longest >= bound || core.fuel < 0 {
                break;
            }
        }
        core.moves.truncate(start);
        self.known.insert(key, longest);
        longest
    }
}
