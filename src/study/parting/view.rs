//! What each rule set does at a parting, and by which clauses.

use itertools::Itertools;

use super::lockstep::Blamed;
use super::{Dispute, Fact};
use crate::apparatus::ClauseId;
use crate::engine::{Fault, MoveInfo, Program, Prompt, State, Watch};
use crate::session::{Act, Entry, GameResult, Session};
use crate::study::RuleSet;

/// How many of the moves that only one rule set allows are looked into.
const MOST_EXAMINED: usize = 12;

/// A parting as one rule set sees it.
#[derive(Clone, Debug)]
pub struct View {
    /// Before the last act, where the two still agree; the start, if there is no act.
    pub before: State,
    /// After it.
    pub state: State,
    pub prompt: Prompt,
    /// The last act and all that followed from it.
    pub entries: Vec<Entry>,
    pub result: GameResult,
    pub legal: Vec<MoveInfo>,
    /// The legal moves that the other does not have, in a dispute about moves.
    pub own_moves: Vec<OwnMove>,
    /// The parts of `state` that are otherwise under the other.
    pub facts: Vec<Fact>,
    /// The clauses that make the difference here.
    pub responsible: Vec<ClauseId>,
}

#[derive(Clone, Debug)]
pub struct OwnMove {
    pub info: MoveInfo,
    /// What it would capture, as [`Entry::Capture`]. Known for the first few moves only.
    pub captures: Vec<Entry>,
    /// Where it would lead, likewise.
    pub after: Option<State>,
}

/// The turn in which the two part, and their views.
pub(super) fn views(
    pair: [&RuleSet; 2],
    dispute: Dispute,
    acts: &[Act],
    facts: Vec<[Option<Fact>; 2]>,
    max_turns: u32,
) -> Result<(u32, [View; 2]), Blamed> {
    let programs = pair.map(|contender| contender.program(Watch::Everything));
    let arrive = |side: usize| arrive(pair[side], &programs[side], acts, max_turns).map_err(|it| (side, it));
    let mut arrivals = [arrive(0)?, arrive(1)?];
    let notations = arrivals.each_ref().map(|(session, _)| session.notations());
    for (side, (session, view)) in arrivals.iter_mut().enumerate() {
        view.facts = facts.iter().filter_map(|pair| pair[side]).collect();
        view.responsible = match dispute {
            Dispute::Moves => examine_moves(session, view, &notations[1 - side]).map_err(|it| (side, it))?,
            _ => {
                let awaited = session.awaited_throw().map(|it| it.clause);
                session.applied_last.iter().copied().chain(awaited).collect()
            }
        };
    }
    let mut views = arrivals.map(|(_, view)| view);
    narrow_down(pair, dispute, &mut views);
    let moment = if dispute.is_about_the_next_act() { &views[0].state } else { &views[0].before };
    Ok((moment.turn().max(1), views))
}

fn arrive<'p>(
    contender: &RuleSet<'p>,
    program: &'p Program,
    acts: &[Act],
    max_turns: u32,
) -> Result<(Session<'p>, View), Fault> {
    let mut session = Session::start(contender.apparatus, program, max_turns)?;
    acts[..acts.len().saturating_sub(1)].iter().try_for_each(|act| session.repeat(act))?;
    let (before, told) = (session.state().clone(), if acts.is_empty() { 0 } else { session.entries().len() });
    acts.last().map_or(Ok(()), |act| session.repeat(act))?;
    let view = View {
        before,
        state: session.state().clone(),
        prompt: session.prompt(),
        entries: session.entries()[told..].to_vec(),
        result: session.result()?,
        legal: session.legal_moves().to_vec(),
        own_moves: Vec::new(),
        facts: Vec::new(),
        responsible: Vec::new(),
    };
    Ok((session, view))
}

/// Notes the moves that the other lacks, and gives the clauses that offer them or bar the other's.
fn examine_moves(session: &mut Session, view: &mut View, others: &[String]) -> Result<Vec<ClauseId>, Fault> {
    let mut clauses = Vec::new();
    let missing: Vec<_> = others.iter().filter(|it| session.find(it).is_none()).take(MOST_EXAMINED).collect();
    for notation in missing {
        let obstacles = session.obstacles(notation);
        clauses.extend(obstacles.iter().filter(|it| it.0 == obstacles[0].0).map(|(_, clause)| *clause));
        if obstacles.is_empty() {
            clauses.extend(session.miss(notation).into_iter().flat_map(|it| it.clauses));
        }
    }
    let played = session.acts().len();
    for (index, info) in view.legal.iter().enumerate().filter(|(_, info)| !others.contains(&info.notation)) {
        let (mut captures, mut after) = (Vec::new(), None);
        if view.own_moves.len() < MOST_EXAMINED {
            clauses.extend(info.clauses.iter().chain(info.motion.iter().flat_map(|motion| &motion.links)));
            let told = session.entries().len();
            // A fault in a move that the game does not make is for `check` to find.
            if session.play_nth(index).is_ok() {
                let entries = session.entries()[told..].iter();
                captures.extend(entries.filter(|entry| matches!(entry, Entry::Capture { .. })).cloned());
                after = Some(session.state().clone());
            }
            session.rewind(played)?;
        }
        view.own_moves.push(OwnMove { info: info.clone(), captures, after });
    }
    Ok(clauses)
}

/// Keeps the clauses that the other rule set lacks. If none of those had a say, the cause is one that acts unseen, such
/// as a definition or a track, and all that differ are named. A side that has none falls back on the common rules.
fn narrow_down(pair: [&RuleSet; 2], dispute: Dispute, views: &mut [View; 2]) {
    let own = [pair[0].clauses_not_in(pair[1]), pair[1].clauses_not_in(pair[0])];
    let had_a_say = |side: usize| -> Vec<ClauseId> {
        own[side].iter().copied().filter(|id| views[side].responsible.contains(id)).collect()
    };
    let mut named = [0, 1].map(had_a_say);
    if matches!(dispute, Dispute::Players | Dispute::Board) {
        let keyword = if dispute == Dispute::Players { "players" } else { "board" };
        let is_at_issue = |side: usize, id: &ClauseId| pair[side].apparatus.clause_name(*id) == keyword;
        named = [0, 1].map(|side| own[side].iter().copied().filter(|id| is_at_issue(side, id)).collect());
    } else {
        for ((named, own), view) in
            named.iter_mut().zip(own).zip(&*views).filter(|((it, _), _)| it.is_empty())
        {
            *named = if own.is_empty() { view.responsible.iter().copied().unique().collect() } else { own };
        }
    }
    views.iter_mut().zip(named).for_each(|(view, clauses)| view.responsible = clauses);
}
