//! Positions as short strings of bytes. Nothing is lost, so two positions never share a key.

use std::hash::{Hash, Hasher};

use crate::engine::Machine;

/// Keeps what `Hash` feeds it, with each run of zeros as a zero and a count.
#[derive(Default)]
pub struct KeyWriter {
    bytes: Vec<u8>,
    zeros: u8,
    unpacked: usize,
}

impl KeyWriter {
    pub fn key(&mut self, machine: &Machine) -> &[u8] {
        self.bytes.clear();
        (self.zeros, self.unpacked) = (0, 0);
        machine.state().position().hash(self);
        if machine.game().reads_turn {
            machine.state().turn().hash(self);
        }
        self.end_run();
        &self.bytes
    }

    /// About how many bytes the last position takes in play.
    pub fn unpacked_size(&self) -> usize {
        self.unpacked
    }

    #[inline]
    fn end_run(&mut self) {
        if self.zeros > 0 {
            self.bytes.extend([0, std::mem::take(&mut self.zeros)]);
        }
    }
}

impl Hasher for KeyWriter {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.unpacked += bytes.len();
        for &byte in bytes {
            if byte != 0 || self.zeros == u8::MAX {
                self.end_run();
            }
            match byte {
                0 => self.zeros += 1,
                _ => self.bytes.push(byte),
            }
        }
    }

    fn finish(&self) -> u64 {
        self.bytes.len() as u64
    }
}
