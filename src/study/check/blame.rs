//! From a rule set that went wrong to the fewest choices that are to blame.

use std::collections::{BTreeMap, BTreeSet};

use super::playtest::{LongerRun, Mishap, MishapKind, Playtest, Playtester};
use crate::apparatus::{Choices, ReadingId};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::session::examples::is_own;
use crate::study::command::{command_words, run_command};
use crate::study::runner::Workers;
use crate::wording::{abridged, thousands};

/// More than found the mishap, so that luck does not clear a guilty reading.
const GAMES_TO_CLEAR: u64 = 24;
/// With so many to mend, more would not be read.
const MOST_INQUESTS: usize = 16;

struct Culprit {
    readings: Vec<ReadingId>,
    choices: Choices,
    mishap: Mishap,
    /// For a capped game.
    longer_run: Option<LongerRun>,
}

impl Culprit {
    fn is_merely_slow(&self) -> bool {
        self.longer_run.is_some_and(|longer_run| longer_run.has_ended)
    }
}

pub struct Culprits<'a> {
    tester: &'a Playtester<'a>,
    workers: &'a dyn Workers,
    found: Vec<Culprit>,
    inquests: usize,
    /// Mishaps that a reading owns up to, each with a command that shows it.
    declared: BTreeMap<(MishapKind, ReadingId), String>,
}

impl<'a> Culprits<'a> {
    pub fn new(tester: &'a Playtester<'a>, workers: &'a dyn Workers) -> Self {
        Self { tester, workers, found: Vec::new(), inquests: 0, declared: BTreeMap::new() }
    }

    /// Whether a reading is known to go wrong by itself.
    pub fn suspects(&self, reading: ReadingId) -> bool {
        let written = self.tester.apparatus.reading(reading);
        written.may_stall || written.may_never_end || self.found.iter().any(|it| it.readings == [reading])
    }

    pub fn consider(&mut self, playtest: &Playtest) {
        let changed: Vec<_> = playtest.choices.readings().filter(|it| !self.tester.base.has(*it)).collect();
        for mishap in &playtest.mishaps {
            let declaring = self.tester.declaring(&playtest.choices, mishap.kind);
            if let [reading] = declaring[..] {
                let command = self.command(&playtest.choices, mishap, None);
                self.declared.entry((mishap.kind, reading)).or_insert(command);
            }
            if !declaring.is_empty() || self.is_known(&playtest.choices, mishap) {
                continue;
            }
            // One reading alone needs no inquest, and is always reported.
            self.inquests += usize::from(changed.len() > 1);
            if self.inquests <= MOST_INQUESTS {
                let whole = self.weigh(changed.clone(), playtest.choices.clone(), mishap.clone());
                // A game that ends within the turn limit is no news, however much effort it took.
                if whole.longer_run.is_some_and(|it| it.has_ended && it.turns <= self.tester.max_turns) {
                    continue;
                }
                let culprit = self.shrink(whole);
                if !self.is_known(&culprit.choices, &culprit.mishap) {
                    self.found.push(culprit);
                }
            }
        }
    }

    fn is_known(&self, choices: &Choices, mishap: &Mishap) -> bool {
        let is_cause = |it: &Culprit| it.readings.iter().all(|reading| choices.has(*reading));
        self.found.iter().any(|culprit| is_same(&culprit.mishap, mishap) && is_cause(culprit))
    }

    fn weigh(&self, readings: Vec<ReadingId>, choices: Choices, mishap: Mishap) -> Culprit {
        let is_capped = mishap.kind == MishapKind::Capped;
        let longer_run = is_capped.then(|| self.tester.longer_run(&choices, mishap.game_number)).flatten();
        Culprit { readings, choices, mishap, longer_run }
    }

    /// These readings alone, if they go wrong as `like` does.
    fn attempt(&self, readings: Vec<ReadingId>, like: &Mishap) -> Option<(Vec<ReadingId>, Choices, Mishap)> {
        let choices = self.tester.apparatus.adjust(self.tester.base, &readings).ok()?;
        if !self.tester.declaring(&choices, like.kind).is_empty() {
            return None;
        }
        let games = if like.kind == MishapKind::Uncompiled { 0 } else { GAMES_TO_CLEAR };
        let playtest = self.tester.play(choices, games, &BTreeSet::new());
        let mishap = playtest.mishaps.into_iter().find(|mishap| is_same(mishap, like))?;
        Some((readings, playtest.choices, mishap))
    }

    /// Leaves out readings while the mishap remains, until none can be spared. Compiling is cheap enough
    /// to make sure, too, that no other two would do.
    fn shrink(&self, whole: Culprit) -> Culprit {
        let mut best = (whole.readings.clone(), whole.choices.clone(), whole.mishap.clone());
        let mut stride = best.0.len().div_ceil(2);
        while stride > 0 {
            let without =
                |part: &[ReadingId]| best.0.iter().copied().filter(|it| !part.contains(it)).collect();
            let parts: Vec<_> = best.0.chunks(stride).collect();
            let smaller = self.workers.find_map(&parts, |part| self.attempt(without(part), &whole.mishap));
            match smaller {
                Some(smaller) => (stride, best) = (stride.min(smaller.0.len()), smaller),
                None => stride /= 2,
            }
        }
        if best.0.len() > 2 && whole.mishap.kind == MishapKind::Uncompiled {
            let all = &whole.readings;
            let pairs: Vec<_> =
                (0..all.len()).flat_map(|at| (0..at).map(move |to| [all[to], all[at]])).collect();
            let pair = self.workers.find_map(&pairs, |pair| self.attempt(pair.to_vec(), &whole.mishap));
            best = pair.unwrap_or(best);
        }
        if best.0.len() == whole.readings.len() {
            return whole;
        }
        let shrunk = self.weigh(best.0, best.1, best.2);
        // An endless game may not be excused by a smaller set that is merely slow.
        if shrunk.is_merely_slow() && !whole.is_merely_slow() { whole } else { shrunk }
    }

    fn command(&self, choices: &Choices, mishap: &Mishap, longer_run: Option<LongerRun>) -> String {
        let rules = command_words(self.tester.apparatus, choices);
        // Of a game that does not end, no more is shown than was needed to suspect it.
        let max_turns = match longer_run {
            Some(LongerRun { has_ended: true, turns }) => turns.saturating_add(1),
            _ if mishap.kind == MishapKind::Capped => mishap.turn.max(1),
            _ => self.tester.max_turns,
        };
        run_command(&rules, self.tester.seed, mishap.game_number, &[], max_turns)
    }

    pub fn into_diagnostics(self) -> Vec<Diagnostic> {
        let declared = [
            (MishapKind::Stall, Code::KnownStall, "stall"),
            (MishapKind::Capped, Code::KnownEndless, "never end"),
        ];
        let notes =
            declared.into_iter().filter_map(|(kind, code, verb)| self.note_declared(kind, code, verb));
        self.found.iter().flat_map(|culprit| self.report(culprit)).chain(notes).collect()
    }

    /// One note for all the readings that did as they declare. Those inherited and not chosen are left to
    /// the base.
    fn note_declared(&self, kind: MishapKind, code: Code, verb: &str) -> Option<Diagnostic> {
        let Playtester { apparatus, base, .. } = self.tester;
        let concerns = |reading| base.has(reading) || is_own(apparatus, self.span_of(reading).file);
        let seen: Vec<_> =
            self.declared.iter().filter(|((of, reading), _)| *of == kind && concerns(*reading)).collect();
        let ((_, first), command) =
            seen.iter().min_by_key(|(_, command)| command.matches("--choose").count())?;
        let labels: Vec<_> = seen.iter().map(|((_, reading), _)| apparatus.reading_label(*reading)).collect();
        let message = format!("as declared, games may {verb} under {}", abridged(&labels, 12));
        Some(Diagnostic::note(code, self.span_of(*first), message).help(format!("To see one: {command}")))
    }

    fn span_of(&self, reading: ReadingId) -> Span {
        self.tester.apparatus.reading(reading).name.span
    }

    /// Whether a variant has merely come upon something among the readings of its base, which its author
    /// cannot mend: it takes several of them, or the variant has no clause of its own in force.
    fn is_inherited(&self, culprit: &Culprit) -> bool {
        let apparatus = self.tester.apparatus;
        let clauses = apparatus.resolve(&culprit.choices).map(|rules| rules.clauses).unwrap_or_default();
        let has_own_clause = clauses.iter().any(|id| is_own(apparatus, apparatus.clause(*id).span.file));
        culprit.readings.iter().all(|reading| !is_own(apparatus, self.span_of(*reading).file))
            && culprit.readings.len() > usize::from(has_own_clause)
    }

    fn report(&self, culprit: &Culprit) -> Vec<Diagnostic> {
        let Culprit { readings, choices, mishap, longer_run } = culprit;
        let apparatus = self.tester.apparatus;
        let labels: Vec<_> =
            readings.iter().map(|it| format!("`{}`", apparatus.reading_label(*it))).collect();
        let under = if labels.is_empty() { "these rules".to_owned() } else { labels.join(" with ") };
        let see = format!("To see it: {}", self.command(choices, mishap, *longer_run));
        let span = readings.first().map_or(apparatus.title_span(), |first| self.span_of(*first));
        let admit = |words: &str| match readings.len() {
            0 => format!("If a reading is to blame and that is its meaning, write `{words}` in it."),
            1 => format!("If that is the reading's meaning, write `{words}` in it."),
            _ => format!("Or keep them apart with `excludes`, or write `{words}` in one of them."),
        };
        let (stalls, never_ends) =
            (format!("a game stalls under {under}"), format!("a game never ends under {under}"));
        let found = match (mishap.kind, longer_run) {
            (MishapKind::Uncompiled | MishapKind::Fault, _) => {
                let help =
                    if labels.is_empty() { see } else { format!("This happens under {under}.\n{see}") };
                let located = |fault: &Diagnostic| fault.clone().help(&help);
                return mishap.faults.iter().map(located).collect();
            }
            (MishapKind::Stall, _) if self.is_inherited(culprit) => {
                return vec![Diagnostic::note(Code::Stalls, span, stalls).help(see)];
            }
            (MishapKind::Capped, _) if self.is_inherited(culprit) && !culprit.is_merely_slow() => {
                return vec![Diagnostic::note(Code::NeverEnds, span, never_ends).help(see)];
            }
            (MishapKind::Stall, _) => Diagnostic::warning(Code::Stalls, span, stalls)
                .label("a player has no move, and no rule says what then")
                .help("Say what happens, with `offer ... otherwise { }` or an `end` that tests `stuck`.")
                .help(admit("may stall")),
            (MishapKind::Capped, None | Some(LongerRun { has_ended: false, .. })) => {
                let turns = thousands(longer_run.map_or(mishap.turn, |longer_run| longer_run.turns).into());
                Diagnostic::warning(Code::NeverEnds, span, never_ends)
                    .label(format!("it was still going in turn {turns}"))
                    .help("Add an `end` for the case, such as one that tests `repeated`.")
                    .help(admit("may never end"))
            }
            (MishapKind::Capped, Some(LongerRun { turns, .. })) => {
                let turns = thousands((*turns).into());
                let message =
                    format!("a game under {under} took {turns} turns, which is past the turn limit");
                Diagnostic::note(Code::LongGame, span, message)
            }
        };
        // The message names them all; an excerpt of each other file would only bury it.
        let others = readings.iter().skip(1).filter(|it| self.span_of(**it).file == span.file);
        vec![others.fold(found.help(see), |found, it| found.also(self.span_of(*it), "together with this"))]
    }
}

fn is_same(one: &Mishap, other: &Mishap) -> bool {
    let place = |mishap: &Mishap| mishap.faults.first().map(|fault| (fault.code, fault.span()));
    one.kind == other.kind && place(one) == place(other)
}
