//! Finding files in a folder.

use std::path::{Path, PathBuf};

/// The files with this extension at any depth, sorted. Hidden folders and links to folders are passed over.
pub fn files_under(folder: &Path, extension: &str) -> std::io::Result<Vec<PathBuf>> {
    let (mut files, mut folders) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in std::fs::read_dir(folder)? {
            let entry = entry?;
            let path = entry.path();
            if entry.file_name().to_string_lossy().starts_with('.') {
            } else if entry.file_type()?.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension)) {
                files.push(path.strip_prefix(".").map_or(path.clone(), Path::to_owned));
            }
        }
    }
    files.sort_by_key(|path| (path.components().count(), path.clone()));
    Ok(files)
}
