//! What a watching machine reports.

use crate::apparatus::ClauseId;
use crate::compile::{Kind, PileId, Square, Throw};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    TurnBegan {
        turn: u32,
        player: usize,
    },
    Threw {
        player: usize,
        table: usize,
        throw: Throw,
    },
    /// A move, option, link or skip was used; a step, trigger or ending changed something; or a
    /// `forbid` or `permit` decided whether a move was legal.
    Applied(ClauseId),
    /// A `take`: out of the game, or `to` a square.
    Took {
        clause: ClauseId,
        from: Square,
        pile: PileId,
        count: i32,
        to: Option<Square>,
    },
    Recorded {
        clause: ClauseId,
        kind: Kind,
        value: i32,
    },
    /// The offer of this step found no legal move, and the rules went on without one.
    NoMove {
        step: ClauseId,
        player: usize,
    },
}
