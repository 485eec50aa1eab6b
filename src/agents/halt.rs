//! Why long work gives no result.

use crate::engine::Fault;

/// The study was told to stop, and gives no figure.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("the work was stopped before it was done")]
pub struct Stopped;

/// Why a study gives no figure.
#[derive(Debug)]
pub enum Halt<F> {
    Fault(F),
    Stopped,
}

impl<F> From<Stopped> for Halt<F> {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

impl From<Fault> for Halt<Fault> {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl<F> Halt<F> {
    pub fn map<G>(self, change: impl FnOnce(F) -> G) -> Halt<G> {
        self.fault().map_or(Halt::Stopped, |fault| Halt::Fault(change(fault)))
    }

    pub fn fault(self) -> Result<F, Stopped> {
        match self {
            Self::Fault(fault) => Ok(fault),
            Self::Stopped => Err(Stopped),
        }
    }
}

/// For one who has a use for a fault, but must pass a stop on.
pub fn unless_stopped<T, F>(result: Result<T, Halt<F>>) -> Result<Result<T, F>, Stopped> {
    result.map(Ok).or_else(|halt| halt.fault().map(Err))
}
