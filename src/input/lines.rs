//! Lines of text from a keyboard, a pipe or a file.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read};

use super::{ReadError, decode};

const MAX_BYTES: usize = 16 << 20;

/// Decodes together whatever arrives together: a line from a keyboard, and the whole of a file.
pub struct Lines<R> {
    source: R,
    buffer: Vec<u8>,
    waiting: VecDeque<String>,
}

impl<R: Read> Lines<R> {
    pub fn new(source: R) -> Self {
        Self { source, buffer: vec![0; MAX_BYTES], waiting: VecDeque::new() }
    }

    /// None at the end of the input. What is not text is passed over, with the reason.
    pub fn next_line(&mut self) -> io::Result<Option<Result<String, ReadError>>> {
        while self.waiting.is_empty() {
            match self.receive()? {
                [] => return Ok(None),
                bytes => match decode(bytes) {
                    Ok(text) => self.waiting.extend(text.lines().map(str::to_owned)),
                    Err(cause) => return Ok(Some(Err(cause))),
                },
            }
        }
        Ok(self.waiting.pop_front().map(Ok))
    }

    /// Reads until what has come ends with a line.
    fn receive(&mut self) -> io::Result<&[u8]> {
        let mut length = 0;
        while !matches!(self.buffer[..length], [.., b'\n'] | [.., b'\n', 0]) {
            if length == MAX_BYTES {
                return Err(io::Error::other(format!("the input is longer than {} MB", MAX_BYTES >> 20)));
            }
            match self.source.read(&mut self.buffer[length..]) {
                Ok(0) => break,
                Ok(more) => length += more,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(&self.buffer[..length])
    }
}
