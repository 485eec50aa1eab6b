//! Long work that a page has asked for, and may watch or stop.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};

use serde::{Deserialize, Serialize};

use crate::api::Progress;
use crate::disk::locked;

/// A question, with any number that the page has given it.
#[derive(Deserialize)]
pub(super) struct Numbered {
    pub work: Option<u64>,
    #[serde(flatten)]
    pub question: serde_json::Value,
}

#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Extent {
    done: u64,
    of: u64,
    unit: &'static str,
}

#[derive(Default)]
pub(super) struct Work {
    extent: Mutex<Extent>,
    is_stopped: AtomicBool,
}

impl Work {
    pub fn extent(&self) -> Extent {
        *locked(&self.extent)
    }

    pub fn stop(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
    }
}

impl Progress for Work {
    fn expect(&self, steps: u64, unit: &'static str) {
        *locked(&self.extent) = Extent { done: 0, of: steps, unit };
    }

    fn advance(&self, steps: u64) {
        locked(&self.extent).done += steps;
    }

    fn says_stop(&self) -> bool {
        self.is_stopped.load(Ordering::Relaxed)
    }
}

/// All that is going on, by its number.
#[derive(Default)]
pub(super) struct Works(Mutex<Vec<(Option<u64>, Weak<Work>)>>);

impl Works {
    /// It can be found until it is dropped.
    pub fn begin(&self, number: Option<u64>) -> Arc<Work> {
        let (work, mut all) = (Arc::default(), locked(&self.0));
        all.retain(|(_, work)| work.strong_count() > 0);
        all.push((number, Arc::downgrade(&work)));
        work
    }

    pub fn find(&self, number: u64) -> Option<Arc<Work>> {
        locked(&self.0).iter().filter(|it| it.0 == Some(number)).find_map(|(_, work)| work.upgrade())
    }
}
