//! What a report rests on: enough to cite it and to run it again.

use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::to_json;
use crate::agents::AgentSpec;
use crate::apparatus::grounds::Conjecture;
use crate::apparatus::{Apparatus, ParamValue, ReadingId};
use crate::study::RuleSet;
use crate::study::reproduce::without_options;
use crate::study::simulate::Plan;

/// The version of the layout of JSON reports.
const FORMAT_VERSION: u32 = 1;
/// The version of the ways in which intervals and chances are worked out. Reports of the first do not name it.
const METHODS_VERSION: u32 = 2;

/// Options that take a value and change no result.
const INCIDENTAL_OPTIONS: [&str; 6] =
    ["--threads", "--save-example", "--svg", "--figures", "--column", "--out"];

/// The header of every JSON report. It holds no clock and no thread count.
#[derive(Serialize)]
pub struct Provenance {
    pub format_version: u32,
    /// That of ludus.
    pub version: &'static str,
    pub methods_version: u32,
    /// What followed `ludus` on the command line.
    pub arguments: Vec<String>,
    #[serde(flatten)]
    pub rules: RulesChosen,
    #[serde(flatten)]
    pub play: Option<Play>,
    pub files: Vec<FileHash>,
}

/// A file and all that was chosen in it, defaults included.
#[derive(Serialize)]
pub struct RulesChosen {
    pub file: String,
    pub title: String,
    #[serde(serialize_with = "as_map")]
    pub choices: Vec<(String, String)>,
    #[serde(serialize_with = "as_map")]
    pub params: Vec<(String, ParamValue)>,
    pub conjectures: Vec<Conjecture>,
}

#[derive(Serialize)]
pub struct Play {
    pub agents: Vec<AgentSpec>,
    pub seed: u64,
    pub max_turns: u32,
}

/// The hash is that of the decoded text, so line ends and encodings do not change it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct FileHash {
    pub path: String,
    pub sha256: String,
}

impl Provenance {
    pub fn new(arguments: &[String], rules: &RuleSet) -> Self {
        let provenance = Self {
            format_version: FORMAT_VERSION,
            version: env!("CARGO_PKG_VERSION"),
            methods_version: METHODS_VERSION,
            arguments: without_options(arguments, &INCIDENTAL_OPTIONS),
            rules: RulesChosen::of(rules),
            play: None,
            files: Vec::new(),
        };
        provenance.with_files_of(vec![rules.apparatus])
    }

    /// For a report that rests on games played by agents.
    pub fn with_play(self, plan: &Plan) -> Self {
        let play = Play { agents: plan.agents.clone(), seed: plan.seed, max_turns: plan.max_turns };
        Self { play: Some(play), ..self }
    }

    /// Its own keys, and then those of `body`.
    pub fn above(&self, body: &impl Serialize) -> Value {
        joined(to_json(self), to_json(body))
    }

    /// For a report that rests on further games.
    pub fn with_files_of(self, games: Vec<&Apparatus>) -> Self {
        let files = games.into_iter().flat_map(|it| it.sources.files());
        let more = files.map(|it| FileHash { path: it.name(), sha256: sha256(&it.text) });
        Self { files: self.files.into_iter().chain(more).unique().collect(), ..self }
    }
}

impl RulesChosen {
    pub fn of(rules @ RuleSet { apparatus, choices, game, .. }: &RuleSet) -> Self {
        Self {
            file: apparatus.file_name(),
            title: apparatus.title().to_owned(),
            choices: by_name(apparatus, choices.readings()),
            params: game.params.clone(),
            conjectures: rules.conjectures(),
        }
    }
}

/// Each reading after its crux.
pub fn by_name(apparatus: &Apparatus, readings: impl Iterator<Item = ReadingId>) -> Vec<(String, String)> {
    let names =
        |id: ReadingId| (apparatus.crux(id.crux).name.text.clone(), apparatus.reading(id).name.text.clone());
    readings.map(names).collect()
}

/// One object with the keys of two.
pub(super) fn joined(mut head: Value, body: Value) -> Value {
    if let (Value::Object(head), Value::Object(body)) = (&mut head, body) {
        head.extend(body);
    }
    head
}

/// For a report that rests on no one rule set.
pub(super) fn versioned(body: &impl Serialize) -> Value {
    joined(serde_json::json!({ "format_version": FORMAT_VERSION }), to_json(body))
}

pub fn sha256(contents: impl AsRef<[u8]>) -> String {
    Sha256::digest(contents).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Writes pairs as a JSON object, in their order.
pub fn as_map<S: Serializer, T: Serialize>(pairs: &[(String, T)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn leaves_out_what_changes_no_result() {
        let arguments: Vec<_> =
            "compare --threads 2 a.lud --svg=x --set n=1".split(' ').map(String::from).collect();
        assert_eq!(
            super::without_options(&arguments, &super::INCIDENTAL_OPTIONS),
            ["compare", "a.lud", "--set", "n=1"]
        );
    }

    #[test]
    fn hashes_as_other_tools_do() {
        assert!(super::sha256("abc").starts_with("ba7816bf8f01cfea414140de5dae2223"));
    }
}
