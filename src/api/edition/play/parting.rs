//! A parting game as a series of drawn boards.

use serde::Serialize;

use crate::engine::{Fault, Watch};
use crate::report::compare::{Story, figure};
use crate::report::svg::{Diagram, Drawing};
use crate::session::transcript::{self, narrative};
use crate::session::{Act, Entry, Session};
use crate::study::RuleSet;
use crate::study::parting::Parting;
use crate::wording::abridged;

/// The moves of a longer game are drawn only from so near its end, though all are told in words.
const MOST_DRAWN: usize = 12;

#[derive(Serialize)]
struct Step {
    caption: String,
    figure: Drawing,
}

/// What one of the two readings makes of the position.
#[derive(Serialize)]
struct Branch {
    name: String,
    account: String,
    /// The rule that makes it so.
    reason: String,
    figure: Drawing,
}

#[derive(Serialize)]
pub(super) struct PartingGame {
    turn: u32,
    acts: Vec<Act>,
    #[serde(flatten)]
    story: Story,
    /// The whole game in words.
    narrative: String,
    /// Empty if the two differ from the start.
    steps: Vec<Step>,
    branches: [Branch; 2],
}

/// " In the hand of south: 2, 4.", for each player with throws in hand.
fn hands(session: &Session) -> String {
    let hand = |(player, name): (usize, &String)| {
        let throws: Vec<_> = session.state().hand(player).map(|throw| throw.to_string()).collect();
        (!throws.is_empty()).then(|| format!(" In the hand of {name}: {}.", abridged(&throws, 12)))
    };
    session.game().players.iter().enumerate().filter_map(hand).collect()
}

impl PartingGame {
    pub fn of(pair: [&RuleSet; 2], parting: &Parting, max_turns: u32) -> Result<Self, Fault> {
        let game = &pair[0].game;
        let story = Story::of(pair, parting);
        let agreed = parting.agreed();
        let mut undrawn = agreed.iter().filter(|act| act.is_move()).count().saturating_sub(MOST_DRAWN);

        let program = pair[0].program(Watch::Everything);
        let mut session = Session::start(pair[0].apparatus, &program, max_turns)?;
        let step = |caption: String, session: &Session, moves: &[_]| {
            let board = Diagram::new(game, &caption).position(session.state()).moves(moves);
            Step { figure: board.without_legend().draw(), caption }
        };
        let (mut steps, mut told) = (vec![step("The start.".to_owned(), &session, &[])], 0);
        for act in agreed {
            let before = session.entries().len();
            session.repeat(act)?;
            let Some(Entry::Move { info, .. }) = session.entries().get(before) else { continue };
            let effects =
                session.entries()[before..].iter().take_while(|it| !matches!(it, Entry::Turn { .. }));
            let end = before + effects.count();
            let caption = || narrative(&transcript::lines(&session)[told..end]) + &hands(&session);
            match undrawn {
                0 => steps.push(step(caption(), &session, std::slice::from_ref(info))),
                1 => steps.push(step(
                    format!("After {} moves.", session.state().moves_played()),
                    &session,
                    &[],
                )),
                _ => {}
            }
            (told, undrawn) = (end, undrawn.saturating_sub(1));
        }
        let lines = transcript::lines(&session);
        let caption = narrative(&lines[told..]) + &hands(&session) + " Here the readings part.";
        steps.push(Step {
            caption: caption.trim_start().to_owned(),
            figure: figure::scene_board(pair, parting, 0),
        });
        if parting.acts.is_empty() {
            steps.clear();
        }
        let branches = [0, 1].map(|side| Branch {
            name: pair[side].name.clone(),
            account: story.accounts[side].clone(),
            reason: story.reasons[side].clone(),
            figure: figure::branch_board(pair, parting, side, &story),
        });
        let (turn, acts) = (parting.turn, parting.acts.clone());
        Ok(Self { turn, acts, story, narrative: narrative(&lines), steps, branches })
    }
}
