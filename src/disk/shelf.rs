//! Changing what is attached to a corpus file.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::write_atomically;
use crate::api::storage::{ATTACHMENT_RECORD, Attachment, Shelf};

/// For all the files named together. OCR with coordinates is some twenty times the size of its text.
const MAX_MEGABYTES: u64 = 256;

/// Asked before any of them is read.
pub fn ensure_room_for(paths: &[PathBuf]) -> Result<(), String> {
    let size: u64 = paths.iter().filter_map(|path| path.metadata().ok()).map(|it| it.len()).sum();
    if paths.len() > 1 && size > MAX_MEGABYTES << 20 {
        return Err(format!(
            "these files come to over {MAX_MEGABYTES} MB; attach only the pages that are indexed"
        ));
    }
    Ok(())
}

/// Writes the record, and a copy of each new file.
pub fn keep(shelf: &Shelf, attachment: &Attachment) -> io::Result<()> {
    let (folder, record) = (own_folder(shelf)?, attachment.record()?);
    fs::create_dir_all(folder)?;
    // The folder ignores itself, so that it stays out of any repository, the user's own included.
    write_atomically(&folder.join(".gitignore"), "*\n")?;
    attachment.new_copies().try_for_each(|(name, bytes)| write_atomically(&folder.join(name), bytes))?;
    write_atomically(&folder.join(ATTACHMENT_RECORD), record)
}

/// Whether there was anything to detach. The copies of the user's files stay.
pub fn detach(shelf: &Shelf) -> io::Result<bool> {
    match fs::remove_file(own_folder(shelf)?.join(ATTACHMENT_RECORD)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        removal => removal.map(|()| true),
    }
}

/// A project from a stranger must not lead ludus to change files elsewhere.
fn own_folder<'s>(shelf: &'s Shelf) -> io::Result<&'s Path> {
    if shelf.folder.ancestors().take(2).any(Path::is_symlink) {
        return Err(io::Error::other("it is a link to another folder"));
    }
    Ok(&shelf.folder)
}
