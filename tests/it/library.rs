//! The public studies, against the commands.

use ludus::{Agent, Error, Format, Play, Standing, Study, Threads, Variant};
use serde_json::Value;

use crate::support::{Desk, repository};

const KALAH: &str = "variants/controls/kalah.lud";
const UR: &str = "variants/controls/ur.lud";

fn open(file: &str) -> Variant {
    Variant::open(repository().join(file)).unwrap()
}

struct Own(fn(&mut Play) -> Result<usize, Error>);

impl Agent for Own {
    fn name(&self) -> &str {
        "mine"
    }

    fn choose(&self, position: &mut Play) -> Result<usize, Error> {
        self.0(position)
    }
}

#[test]
fn a_study_gives_the_figures_of_its_command() {
    let (desk, kalah, tab) = (Desk::furnished(), open(KALAH), open("variants/tab.lud"));
    let (kalah, tab) = (kalah.game(&[], &[]).unwrap(), tab.game(&[], &[]).unwrap());
    let study = Study::new(6).seed(5);
    let reports = [
        (
            format!("simulate {KALAH} --agents greedy,random"),
            study.clone().seat("greedy").seat("random").simulate(&kalah).unwrap().write(Format::Csv),
        ),
        (
            format!("sweep {KALAH} --vary seeds=2,3 --max-turns 10000"),
            study.sweep(&kalah, &["seeds=2,3"], 9).unwrap().write(Format::Csv),
        ),
        (
            "compare variants/tab.lud --crux four-yellow".to_owned(),
            study.compare_crux(&tab, "four-yellow").unwrap().write(Format::Csv),
        ),
    ];
    for (command, written) in reports {
        let command = format!("{command} --games 6 --seed 5 --format csv");
        assert_eq!(desk.ludus(&command.split(' ').collect::<Vec<_>>()).stdout, written, "{command}");
    }
}

#[test]
fn the_turn_limit_is_the_commands_unless_the_game_has_its_own() {
    let kalah = open(KALAH);
    let game = || kalah.game(&[], &[("seeds", "1")]).unwrap();
    let limit = |agent: &str, game| {
        let report = Study::new(1).seat(agent).simulate(&game).unwrap().write(Format::Json);
        serde_json::from_str::<Value>(&report).unwrap()["max_turns"].clone()
    };
    assert_eq!(limit("random", game()), 10_000);
    assert_eq!(limit("skilled:1", game()), 1_000);
    assert_eq!(limit("skilled:1", game().with_max_turns(70)), 70);

    let pair = [("usual", &game()), ("stated", &game().with_max_turns(10_000))];
    assert!(Study::new(2).compare(&pair).is_ok());
    let refusal = Study::new(2).seat("skilled:1").compare(&pair).err().unwrap().to_string();
    assert!(refusal.contains("the same turn limit"), "{refusal}");
}

#[test]
fn an_agent_that_draws_lots_plays_alike_on_any_number_of_threads() {
    let (ur, threads) = (open(UR), Threads::new(Some(3)).unwrap());
    let ur = ur.game(&[], &[("men", "3")]).unwrap();
    let study = Study::new(20).seat_own(Own(|position| Ok(position.random_below(position.move_count()))));
    let json = |study: Study| study.simulate(&ur).unwrap().write(Format::Json);
    let alone = json(study.clone());
    assert_eq!(alone, json(study.clone().on(&threads)));
    let [alone, other]: [Value; 2] =
        [alone, json(study.seed(2))].map(|it| serde_json::from_str(&it).unwrap());
    assert_eq!(alone["agents"][1], "own:mine");
    assert_ne!(alone["moves"], other["moves"]);
}

#[test]
fn an_agent_sees_the_rules_of_the_game_that_it_is_playing() {
    let (kalah, oware) = (open(KALAH), open("variants/controls/oware.lud"));
    let (kalah, oware) = (kalah.game(&[], &[]).unwrap(), oware.game(&[], &[]).unwrap());
    let study = Study::new(4).seat_own(Own(|position| {
        assert_eq!(position.piles().iter().map(|pile| i64::from(pile.count)).sum::<i64>(), position.pieces());
        Ok(position.legal_moves()?.len() - 1)
    }));
    let both = study.compare(&[("kalah", &kalah), ("oware", &oware)]).unwrap();
    assert_eq!(both.names(), ["kalah", "oware"]);
    assert_eq!(both.measure(1, "choices"), study.simulate(&oware).unwrap().measure("choices"));
    assert!(both.parting(1).is_some() && both.parting(0).is_none() && both.parting(2).is_none());
}

#[test]
fn a_fork_leaves_its_game_and_its_throws_alone() {
    let ur = open(UR);
    let ur = ur.game(&[], &[]).unwrap();
    let (mut plain, mut forked) = (ur.start(4).unwrap(), ur.start(4).unwrap());
    while !plain.is_over() {
        let mut fork = forked.fork().unwrap();
        assert_eq!(
            (fork.piles(), fork.hands(), fork.standing()),
            (plain.piles(), plain.hands(), plain.standing())
        );
        [&mut fork, &mut plain, &mut forked].into_iter().for_each(|play| play.step_at_random().unwrap());
    }
    assert!(matches!(forked.fork().unwrap().standing(), Standing::Won(_)));
}

#[test]
fn a_study_that_cannot_be_made_gives_no_figure() {
    let kalah = open(KALAH);
    let game = &kalah.game(&[], &[]).unwrap();
    let refusal = |study: Study| study.simulate(game).err().unwrap().to_string();
    assert_eq!(refusal(Study::new(1 << 30).seat_own(Own(|_| Ok(99)))), "`mine` chose index 99 of 6 moves");
    assert!(
        refusal(Study::new(9).seat_own(Own(|it| it.play("zz").map(|()| 0))))
            .contains("`zz` is not a legal move")
    );
    assert!(refusal(Study::new(9).seat("gredy")).contains("Did you mean `greedy`?"));
    assert!(refusal(Study::new(9).measure("fun")).contains("no measure called `fun`"));
    assert!(refusal(Study::new(0)).contains("at least one game"));
    assert!(Study::new(9).compare(&[("alone", game)]).is_err());
    assert!(Study::new(9).sweep(game, &["seeds=2,3"], 0).is_err());
}
