use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::{Halt, InTurn, Progress, Runner};
use crate::agents::AgentSpec;
use crate::agents::skilled::{Effort, LESSONS};
use crate::api::Error;
use crate::api::game::{Boards, RunRequest, run};
use crate::api::workbench::Question;
use crate::apparatus::Apparatus;
use crate::disk::Disk;
use crate::engine::{Program, Watch};
use crate::serve::ServedGames;
use crate::study::check::check;
use crate::study::claims::{self, ClaimTests};
use crate::study::compare::compare;
use crate::study::measures::Measure;
use crate::study::parting;
use crate::study::perft::perft;
use crate::study::simulate::{Plan, SkillGames, simulate};
use crate::study::solve::{Refusal, solve};
use crate::study::sweep::Sweep;
use crate::study::{Chosen, RuleSet};

/// Says stop once, at the given asking, so that a study which overlooks it goes on to the end.
#[derive(Default)]
struct Patience {
    stops_at: u64,
    asked: AtomicU64,
    steps: AtomicU64,
}

impl Progress for Patience {
    fn advance(&self, steps: u64) {
        self.steps.fetch_add(steps, Ordering::Relaxed);
    }

    fn says_stop(&self) -> bool {
        self.asked.fetch_add(1, Ordering::Relaxed) + 1 == self.stops_at
    }
}

/// `study` gives nothing if it was stopped. Whenever it is told to stop, it must give that or its whole result.
fn is_whole_or_stopped(steps: u64, study: impl Fn(Runner) -> Option<String>) {
    let patient = Patience::default();
    let whole = study(Runner::new(&InTurn, &patient)).unwrap();
    assert_eq!(patient.steps.into_inner(), steps);
    let asked = patient.asked.into_inner();
    for stops_at in [1, 2, asked / 3, asked / 2, asked - 1, asked] {
        let result = study(Runner::new(&InTurn, &Patience { stops_at, ..Patience::default() }));
        assert!(result.is_none_or(|it| stops_at > 2 && it == whole), "at {stops_at} of {asked}");
    }
}

fn unless_stopped<T, F: std::fmt::Debug>(result: Result<T, Halt<F>>) -> Option<T> {
    result.map_err(|halt| halt.fault().unwrap_err()).ok()
}

#[test]
fn a_study_that_is_stopped_gives_no_figure() {
    let open = |file| Apparatus::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join(file), &Disk);
    let tab = &open("variants/tab.lud");
    let choices = &tab.settle(&[]).ok().unwrap();
    let plan = Plan::new(4, 1, vec![AgentSpec::Random; 2], 50);
    let first = RuleSet::new(tab, choices.clone()).unwrap();
    is_whole_or_stopped(4, |runner| {
        let cast = plan.casting(&first.game).cast(runner).ok()?;
        unless_stopped(simulate(tab, &first.game, &plan, &cast, runner)).map(|it| it.moves.to_string())
    });
    is_whole_or_stopped(8, |runner| {
        let compared = compare(&[first.clone(), first.clone()], &[plan.clone(), plan.clone()], runner);
        unless_stopped(compared).map(|it| it.summaries[1].moves.to_string())
    });

    let request = claims::Request {
        claims: tab.claims.iter().take(1).collect(),
        cruxes: Vec::new(),
        has_named_cruxes: false,
        plan: plan.clone(),
    };
    let tests = ClaimTests::new(tab, choices, &request).unwrap();
    is_whole_or_stopped(tests.games_in_all(), |runner| {
        tests.test(runner).ok().map(|it| serde_json::to_string(&it[0].results).unwrap())
    });

    let chosen = Chosen { apparatus: tab, choices: choices.clone(), held: Vec::new() };
    let sweep = Sweep::new(chosen, &[], false, 3, plan).unwrap();
    is_whole_or_stopped(3, |runner| {
        let rows = sweep.play(&[1, 2, 3], runner, |_| Ok::<_, ()>(()));
        unless_stopped(rows).map(|it| serde_json::to_string(&it).unwrap())
    });

    let impatient = Patience { stops_at: 1, ..Patience::default() };
    assert!(check(tab, choices, 1, 50, Runner::new(&InTurn, &impatient)).is_err());
}

#[test]
fn learning_is_counted_and_can_be_stopped() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("variants/controls/kalah.lud");
    let apparatus = Apparatus::load(&path, &Disk);
    let rules = RuleSet::new(&apparatus, apparatus.settle(&[]).ok().unwrap()).unwrap();
    let plan = Plan::new(2, 1, vec![AgentSpec::Skilled(Effort(1)); 2], 50);
    is_whole_or_stopped(2 * LESSONS, |runner| {
        unless_stopped(plan.casting(&rules.game).cast(runner)).map(|it| format!("{:?}", it.strengths))
    });
}

/// `job` says whether it was stopped. It is told to stop only once, and must ask nothing more.
#[track_caller]
fn stops_at_once(job: impl FnOnce(Runner) -> bool) {
    let patience = Patience { stops_at: 30, ..Patience::default() };
    assert!(job(Runner::new(&InTurn, &patience)));
    assert_eq!(patience.asked.into_inner(), 30);
}

#[test]
fn an_agent_is_stopped_in_the_middle_of_a_game_or_a_search() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("variants/controls/kalah.lud");
    let apparatus = &Apparatus::load(&path, &Disk);
    let chosen = Chosen { apparatus, choices: apparatus.settle(&[]).ok().unwrap(), held: Vec::new() };
    let rules = &RuleSet::new(apparatus, chosen.choices.clone()).unwrap();
    let endless = AgentSpec::Search(u32::MAX);

    let of_search = Plan::new(1, 1, vec![endless.clone(); 2], 999);
    let of_greedy = Plan::new(1_000_000, 1, vec![AgentSpec::Greedy; 2], 999);
    let of_skill = Plan {
        measures: vec![Measure::Skill],
        skill: SkillGames { games: 1, iterations: u32::MAX },
        ..Plan::new(1, 1, vec![AgentSpec::Random; 2], 999)
    };
    let cast = |plan: &Plan| plan.casting(&rules.game).cast(Runner::ALONE).unwrap();
    for plan in [&of_search, &of_greedy, &of_skill] {
        stops_at_once(|runner| {
            unless_stopped(simulate(apparatus, &rules.game, plan, &cast(plan), runner)).is_none()
        });
        stops_at_once(|runner| {
            unless_stopped(compare(&[rules.clone(), rules.clone()], &[plan.clone(), plan.clone()], runner))
                .is_none()
        });
    }
    let sweep =
        Sweep::new(chosen.clone(), &["seeds=3,4".parse().unwrap()], false, 2, of_search.clone()).unwrap();
    stops_at_once(|runner| unless_stopped(sweep.play(&[1, 2], runner, |_| Ok::<_, ()>(()))).is_none());

    let rival = apparatus.cruxes().flat_map(|crux| crux.reading_ids()).find(|it| !rules.choices.has(*it));
    let rival =
        RuleSet::new(apparatus, apparatus.adjust(&rules.choices, rival.as_slice()).ok().unwrap()).unwrap();
    stops_at_once(|runner| {
        unless_stopped(parting::find([rules, &rival], &of_search, &cast(&of_search), runner)).is_none()
    });

    let agents = vec![endless];
    let request = RunRequest { seed: 1, game_number: 1, agents, max_turns: None, boards: Boards::Ends };
    stops_at_once(|runner| {
        matches!(run(&chosen, &request, &mut |_| Ok(()), None, runner), Err(Error::Stopped(_)))
    });

    let games = ServedGames::open(path.parent().unwrap()).unwrap();
    let asked =
        serde_json::json!({ "setup": { "file": "kalah.lud" }, "seats": ["search:2000"], "step": "advance" });
    let question = Question::read("play", asked).ok().unwrap();
    stops_at_once(|runner| {
        matches!(question.answer(&games, runner, &|| Duration::ZERO), Err(Error::Stopped(_)))
    });
}

#[test]
fn an_exact_count_can_be_stopped_too() {
    let program = |file: &str, params: &[(&str, &str)]| {
        let apparatus = Apparatus::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join(file), &Disk);
        let params: Vec<_> =
            params.iter().map(|(name, it)| (name.to_string(), it.parse().unwrap())).collect();
        let game = crate::compile::compile(&apparatus, &apparatus.choices(&[], &params).unwrap());
        Program::new(game.unwrap(), Watch::Nothing)
    };
    let kalah = program("variants/controls/kalah.lud", &[]);
    is_whole_or_stopped(0, |runner| unless_stopped(perft(&kalah, 5, 99, runner)).map(|it| format!("{it:?}")));
    let small_kalah = program("variants/controls/kalah.lud", &[("holes", "3"), ("seeds", "2")]);
    for program in [small_kalah, program("variants/controls/ur.lud", &[("men", "1")])] {
        is_whole_or_stopped(0, |runner| match solve(&program, 1_000_000, 1_000, runner) {
            Err(Refusal::Stopped) => None,
            solved => Some(format!("{:?}", solved.unwrap())),
        });
    }
}
