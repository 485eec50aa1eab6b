//! The results file of a sweep, while it is being added to.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::{locked, write_through};
use crate::api::storage::{Header, JournalError, MAX_RESULTS_MEGABYTES, Row, json_line};

pub struct Journal {
    file: Mutex<File>,
    path: PathBuf,
}

impl Journal {
    /// Begins the file, or goes on with it and gives the rows that it has. Any other file is left as it is.
    pub fn resume(path: &Path, header: &Header) -> Result<(Self, Vec<Row>), JournalError> {
        // Asked first, since opening a pipe waits for a writer.
        if path.metadata().is_ok_and(|it| !it.is_file() || it.len() > MAX_RESULTS_MEGABYTES << 20) {
            return Err(JournalError::NotResults(path.to_owned()));
        }
        let failed = |error| JournalError::Io(path.to_owned(), error);
        let mut file =
            File::options().read(true).write(true).create(true).truncate(false).open(path).map_err(failed)?;
        // Some network file systems have no locks, and the sweep goes ahead without one.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(JournalError::Busy(path.to_owned()));
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(failed)?;
        let (rows, text) = header.resume(&bytes, path)?;
        if !bytes.starts_with(text.as_bytes()) {
            // Saved again by another program, in a form that our lines cannot be added to.
            drop(file);
            write_through(path, text).map_err(failed)?;
            return Self::resume(path, header);
        }
        let mut prepare = || {
            file.set_len(text.len() as u64)?;
            file.seek(io::SeekFrom::End(0))?;
            if text.is_empty() { file.write_all(&json_line(header)?) } else { Ok(()) }
        };
        prepare().map_err(failed)?;
        Ok((Self { file: Mutex::new(file), path: path.to_owned() }, rows))
    }

    pub fn append(&self, row: &Row) -> io::Result<()> {
        let mut file = locked(&self.file);
        let end = file.stream_position()?;
        file.write_all(&json_line(row)?).map_err(|cause| {
            // Half a line must not come to stand before the next thread's whole one.
            file.set_len(end).and_then(|()| file.seek(io::SeekFrom::Start(end))).ok();
            io::Error::other(JournalError::Io(self.path.clone(), cause))
        })
    }
}
