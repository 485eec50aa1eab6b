//! The report of `weigh` for programs.

use serde::Serialize;
use serde_json::Value;

use super::{Contender, WeighReport, against};
use crate::apparatus::grounds::AgainstNote;
use crate::apparatus::{Apparatus, Choices, ReadingId};
use crate::report::provenance::{Provenance, as_map, by_name};
use crate::study::statistics::Estimate;
use crate::study::weigh::{ClaimVerdict, Counts, Interpretation, Trial};

#[derive(Serialize)]
struct Json<'a> {
    combinations: f64,
    #[serde(serialize_with = "as_map")]
    weights: Vec<(String, f64)>,
    /// Of each row that was played.
    games: Option<u64>,
    interpretations: Vec<Ranked<'a>>,
    /// How many more there are that none beats.
    undescribed: usize,
    standings: Vec<Standing<'a>>,
    /// For each crux on which the passages alone rule a reading out, those that they leave.
    #[serde(serialize_with = "as_map")]
    left_by_passages: Vec<(String, Vec<&'a str>)>,
    irreconcilable: Vec<Vec<String>>,
    irreconcilable_complete_up_to: Option<usize>,
    /// What to add to the files.
    wants: Option<String>,
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(serialize_with = "as_map")]
    choices: Vec<(String, String)>,
    against: Vec<AgainstNote>,
    counts: Counts,
    play: Option<Play<'a>>,
}

#[derive(Serialize)]
struct Ranked<'a> {
    number: usize,
    #[serde(flatten)]
    row: Row<'a>,
    /// For each open crux, all the readings that tie.
    #[serde(serialize_with = "as_map")]
    open: Vec<(String, Vec<&'a str>)>,
    combinations: f64,
}

#[derive(Serialize)]
struct Standing<'a> {
    file: String,
    title: &'a str,
    #[serde(flatten)]
    row: Row<'a>,
    ties_with: Option<usize>,
    beaten_by: Vec<usize>,
}

#[derive(Serialize)]
struct Play<'a> {
    finished: Option<Estimate>,
    #[serde(serialize_with = "as_map")]
    claims: &'a [(String, ClaimVerdict)],
    /// The claims that hold, and not in a circle.
    support: usize,
    fault: Option<&'a str>,
}

impl<'a> Row<'a> {
    fn new(apparatus: &Apparatus, choices: &Choices, counts: Counts, trial: Option<&'a Trial>) -> Self {
        let play = trial.map(|it| Play {
            finished: it.finished,
            claims: &it.claims,
            support: it.count(ClaimVerdict::Holds),
            fault: it.fault.as_deref(),
        });
        Self {
            choices: by_name(apparatus, choices.readings()),
            against: against(apparatus, choices),
            counts,
            play,
        }
    }
}

impl WeighReport<'_> {
    fn ranked(&self, index: usize, it: &Interpretation) -> Ranked<'_> {
        let apparatus = self.rules.apparatus;
        let trial = self.trial_of(index);
        let open = it.open.chunk_by(|a, b| a.crux == b.crux).map(|rivals| {
            let readings = it.choices.of(rivals[0].crux).into_iter().chain(rivals.iter().copied());
            let names = readings.map(|id| apparatus.reading(id).name.text.as_str());
            (apparatus.crux(rivals[0].crux).name.text.clone(), names.collect())
        });
        let row = Row::new(apparatus, &it.choices, it.counts, trial);
        Ranked { number: index + 1, row, open: open.collect(), combinations: it.combinations }
    }

    fn placed<'s>(&self, it: &'s Contender) -> Standing<'s> {
        Standing {
            file: it.apparatus.file_name(),
            title: it.apparatus.title(),
            row: Row::new(it.apparatus, &it.choices, it.counts, it.trial.as_ref()),
            ties_with: self.level_with(&it.counts),
            beaten_by: self.beaten_by(&it.counts),
        }
    }

    pub(super) fn as_json(&self, arguments: &[String]) -> Value {
        let weighing = &self.weighing;
        let provenance = Provenance::new(arguments, &self.rules)
            .with_files_of(self.files().map(|it| it.apparatus).collect());
        let name = |id: &ReadingId| self.rules.apparatus.reading(*id).name.text.as_str();
        let keys =
            |set: Vec<Vec<AgainstNote>>| set.iter().map(|lines| lines[0].citation.passage.clone()).collect();
        self.plan.iter().fold(provenance, Provenance::with_play).above(&Json {
            combinations: weighing.combinations,
            weights: self.weights.listed(),
            games: self.plan.as_ref().map(|plan| plan.games),
            interpretations: weighing
                .interpretations
                .iter()
                .enumerate()
                .map(|(index, it)| self.ranked(index, it))
                .collect(),
            undescribed: weighing.undescribed,
            standings: self.files().map(|it| self.placed(it)).collect(),
            left_by_passages: self
                .left_by_passages()
                .iter()
                .map(|(crux, left)| (crux.name.text.clone(), left.iter().map(name).collect()))
                .collect(),
            irreconcilable: self.dilemmas().into_iter().map(keys).collect(),
            irreconcilable_complete_up_to: weighing.dilemmas.complete_up_to,
            wants: self.wants(),
        })
    }
}
