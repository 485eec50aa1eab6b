//! Positions as short strings of bytes. Nothing is lost, so two positions never share a key.

use std::hash::{Hash, Hasher};

use crate::engine::Machine;

/// A position counts once more for so many bytes of key, which take memory, and of state, which take time.
const KEY_BYTES_IN_POSITION: usize = 256;
const STATE_BYTES_IN_POSITION: usize = 800;

/// Keeps the numbers that `Hash` feeds it, seven bits to a byte. A run of zeros is a zero and a count.
#[derive(Default)]
pub struct KeyWriter {
    bytes: Vec<u8>,
    zeros: u64,
    numbers: usize,
}

impl KeyWriter {
    pub fn write_position(&mut self, machine: &Machine) {
        self.bytes.clear();
        self.numbers = 0;
        machine.state().position().hash(self);
        if machine.game().reads_turn {
            machine.state().turn().hash(self);
        }
        self.end_run();
    }

    pub fn key(&self) -> &[u8] {
        &self.bytes
    }

    /// About how many bytes the position takes in play.
    pub fn unpacked_size(&self) -> usize {
        self.numbers * size_of::<u32>()
    }

    /// How many positions it counts as, so that one limit bounds time and memory on any board.
    pub fn weight(&self) -> usize {
        1 + (self.bytes.len() / KEY_BYTES_IN_POSITION).max(self.unpacked_size() / STATE_BYTES_IN_POSITION)
    }

    fn end_run(&mut self) {
        if self.zeros > 0 {
            self.bytes.push(0);
            let zeros = std::mem::take(&mut self.zeros);
            self.push(zeros);
        }
    }

    fn push(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }
}

impl Hasher for KeyWriter {
    #[inline]
    fn write_u64(&mut self, number: u64) {
        self.numbers += 1;
        if number == 0 {
            self.zeros += 1;
        } else {
            self.end_run();
            self.push(number);
        }
    }

    #[inline]
    fn write_u32(&mut self, number: u32) {
        self.write_u64(number.into());
    }

    #[inline]
    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        words.iter().for_each(|word| self.write_u32(u32::from_ne_bytes(*word)));
        rest.iter().for_each(|byte| self.write_u32((*byte).into()));
    }

    fn finish(&self) -> u64 {
        self.bytes.len() as u64
    }
}
