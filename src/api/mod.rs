//! Every job that ludus does: a typed request in, a typed report out.
//!
//! This is all that a front end may name. It is public so that one can be built as a crate of its own, and it is
//! not promised to last.

mod check;
mod claims;
mod compare;
mod corpus;
pub mod edition;
pub mod editor;
mod explain;
mod format;
pub mod game;
mod new;
mod reproduce;
mod rules;
mod show;
mod studies;
mod sweep;
mod testing;
mod weigh;
pub mod workbench;

pub use check::Checker;
pub use claims::{ClaimsRequest, advice, claims};
pub(crate) use compare::compare_as_planned;
pub use compare::{CompareRequest, compare_crux, compare_files};
pub use corpus::{AttachRequest, attach, corrections, coverage, open_corpus};
pub use explain::explain;
pub use format::{format_file, format_typed};
pub use new::{new_game, new_reading, new_source};
pub use reproduce::reproduce;
pub use rules::{Selection, adds_readings, load, load_each, load_with, loans_in_part, lud_files};
pub use show::{Topic, board_figures, draw_board, show};
pub use studies::{Sampling, perft, simulate, solve};
pub use sweep::{PlannedSweep, SweepRequest, Swept, merge};
pub use testing::{SnapshotStore, test};
pub use weigh::{WeighRequest, variants_of, weigh};

// What requests and reports are made of.
pub use crate::agents::AgentSpec;
pub use crate::apparatus::{Apparatus, ParamValue};
pub use crate::diagnostic::{Colour, Diagnostic, Severity, SourceFile, SourceMap, Span};
pub use crate::engine::DEFAULT_MAX_TURNS;
pub use crate::report::document::Document;
pub use crate::report::faults::Faults;
pub use crate::report::svg::ColumnFigure;
pub use crate::report::testing::TestReport;
pub use crate::report::variant::Origin;
#[cfg(feature = "front-ends")]
pub use crate::report::write_for_word;
pub use crate::report::writers::text as write_text;
pub use crate::report::{Format, Report, to_json, write, write_in_brief};
pub use crate::study::Chosen;
pub use crate::study::compare::Comparison;
pub use crate::study::runner::{InTurn, Progress, Runner, Workers};
pub use crate::study::simulate::{DEFAULT_SEED, SkillGames};
pub use crate::study::solve::DEFAULT_MAX_POSITIONS;
pub use crate::study::sweep::Vary;

/// Bytes to text, and text that is safe to show.
pub mod text {
    pub use super::testing::shown as shown_path;
    pub use crate::input::{Lines, SavedForm, decode_verbatim, printable, tidy};
    pub use crate::report::provenance::sha256;
    pub use crate::report::svg::escape as escape_xml;
    pub use crate::report::writers::escape_tex;
    pub use crate::study::command::quoted as shell_word;
    pub use crate::wording::{abridged, counted, thousands};
}

/// What a front end reads and keeps for the core.
pub mod storage {
    pub use crate::corpus::{Attachment, RECORD as ATTACHMENT_RECORD, Shelf};
    pub use crate::input::{Files, MAX_MEGABYTES, MAX_RESULTS_MEGABYTES, ReadError, has_extension};
    pub use crate::session::snapshots::{FOLDER as SNAPSHOT_FOLDER, SnapshotFile, parse as parse_snapshots};
    pub use crate::study::runner::PlayerStore;
    pub use crate::study::sweep::Row;
    pub use crate::study::sweep::journal::{Header, JournalError, Shard, line as json_line};
}

use crate::apparatus::ChoiceError;
use crate::engine::Fault;
use crate::study::runner::{Halt, Stopped};
use storage::JournalError;

pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Why a job gives no report.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file is at fault, or its rules broke down in play.
    #[error("{}", .0.excerpts(Colour::Plain).collect::<String>())]
    Faults(Faults),
    /// The request names what there is not, or asks for what cannot be.
    #[error("{0}")]
    Request(String),
    /// A recorded move or throw is against the rules.
    #[error("{0}")]
    Illegal(String),
    #[error("{0}")]
    Failed(String),
    /// A file or a test is at fault, and its report has said so.
    #[error("see the report")]
    Reported,
    #[error(transparent)]
    Stopped(#[from] Stopped),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl Error {
    pub(crate) fn in_rules(apparatus: &Apparatus, faults: Vec<Diagnostic>) -> Self {
        Self::Faults(Faults::new(faults, &apparatus.sources))
    }

    pub(crate) fn in_play(apparatus: &Apparatus, fault: Fault) -> Self {
        Self::in_rules(apparatus, vec![fault.diagnostic()])
    }
}

impl From<ChoiceError> for Error {
    fn from(error: ChoiceError) -> Self {
        Self::Request(error.to_string())
    }
}

impl From<JournalError> for Error {
    fn from(error: JournalError) -> Self {
        Self::Failed(error.to_string())
    }
}

impl From<Halt<Error>> for Error {
    fn from(halt: Halt<Error>) -> Self {
        halt.fault().unwrap_or_else(Self::Stopped)
    }
}
