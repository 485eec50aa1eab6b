//! A learnt player as bytes: a line of JSON, the weights, and a hash of both and of the player's name.

use std::hash::{Hash, Hasher};

use sha2::{Digest, Sha256};

use super::network::{Network, Row};
use super::schooling::{Course, senses};
use super::{Record, Skilled};
use crate::engine::{Program, Watch};

/// Raised whenever the same course would give another player, or the bytes are laid out otherwise.
const VERSION: u32 = 1;

struct Hashing(Sha256);

impl Hasher for Hashing {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    // Lengths and the tags of enums are as wide on every platform.
    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    fn finish(&self) -> u64 {
        self.0.clone().finalize().iter().fold(0, |hash, byte| hash << 8 | u64::from(*byte))
    }
}

fn seal(name: &str, contents: &[u8]) -> [u8; 32] {
    Sha256::new().chain_update(name).chain_update(contents).finalize().into()
}

impl Course {
    /// The same for courses that give the same player, however their rules are written.
    pub fn name(&self) -> String {
        let mut hashing = Hashing(Sha256::new());
        (env!("CARGO_PKG_VERSION"), self.effort, self.seed, self.learner).hash(&mut hashing);
        self.game.hash_rules(&mut hashing);
        self.duel_from.as_ref().map(|free| free.to_bytes("")).hash(&mut hashing);
        let digest = hashing.0.finalize();
        format!("{VERSION}-{}", digest[..20].iter().map(|byte| format!("{byte:02x}")).collect::<String>())
    }

    /// None unless the bytes are whole, and of this very course.
    pub fn recall(&self, name: &str, bytes: &[u8]) -> Option<Skilled> {
        let (contents, _) =
            bytes.split_last_chunk().filter(|(contents, last)| **last == seal(name, contents))?;
        let (line, weights) = contents.split_at(contents.iter().position(|byte| *byte == b'\n')? + 1);
        let record: Record = serde_json::from_slice(line).ok()?;
        let senses = senses(&Program::new(self.game.clone(), Watch::Nothing), &record).ok()?;
        let row = |bytes: &[u8; size_of::<Row>()]| {
            std::array::from_fn(|unit| f32::from_le_bytes(bytes.as_chunks().0[unit]))
        };
        let mut inputs: Vec<Row> = weights.as_chunks().0.iter().map(row).collect();
        (inputs.len() == senses.inputs() + self.game.players.len() + 1).then(|| {
            let outputs = inputs.split_off(senses.inputs());
            Skilled { senses, network: Network { inputs, outputs }, effort: self.effort, record }
        })
    }
}

impl Skilled {
    pub fn to_bytes(&self, name: &str) -> Vec<u8> {
        let mut bytes = format!("{}\n", serde_json::json!(self.record)).into_bytes();
        let rows = self.network.inputs.iter().chain(&self.network.outputs);
        bytes.extend(rows.flatten().flat_map(|weight| weight.to_le_bytes()));
        bytes.extend(seal(name, &bytes));
        bytes
    }
}
