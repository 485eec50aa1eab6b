//! The text of the files that were named together, and where each passage stands in it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Corpus;
use super::align::{Alignment, align, files_used};
use super::formats::{self, Original, Remarks};

#[derive(Debug, Serialize, Deserialize)]
pub struct Transcription {
    /// The name of the user's file, or those of the first and the last.
    pub name: String,
    pub(super) text: String,
    pub(super) passages: Alignment,
    /// In order. Version 1 of the record had none.
    #[serde(default)]
    pub(super) files: Vec<KeptFile>,
    /// The witness whose readings were taken from an apparatus.
    #[serde(default)]
    pub witness: Option<String>,
    #[serde(default)]
    pub remarks: Remarks,
    /// The files as they were given, until copies have been kept.
    #[serde(skip)]
    pub(super) originals: Vec<Original>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct KeptFile {
    pub name: String,
    /// The name of its copy.
    pub copy: String,
    /// Its share of the text.
    bytes: Range<usize>,
}

impl Transcription {
    /// Reads the files as pages in order, and finds the corpus's passages in them.
    pub fn read(originals: Vec<Original>, witness: Option<&str>, corpus: &Corpus) -> Result<Self, String> {
        let read = formats::read(&originals, witness)?;
        let kept = |(file, bytes): (&Original, _)| KeptFile {
            name: file.name.clone(),
            copy: file.copy_name(),
            bytes,
        };
        let mut transcription = Self {
            name: formats::joint_name(&originals),
            text: read.text,
            passages: Alignment::new(),
            files: originals.iter().zip(read.files).map(kept).collect(),
            witness: witness.map(str::to_owned),
            remarks: read.remarks,
            originals,
        };
        transcription.realign(corpus);
        Ok(transcription)
    }

    pub(super) fn realign(&mut self, corpus: &Corpus) {
        self.passages = align(corpus.passages(), &self.text, &self.extents());
    }

    fn extents(&self) -> Vec<Range<usize>> {
        self.files.iter().map(|file| file.bytes.clone()).collect()
    }

    pub(super) fn text_of(&self, passage: &str) -> Option<&str> {
        self.text.get(self.passages.get(passage)?.clone())
    }

    /// The name of the file in which a passage begins.
    pub fn file_of(&self, passage: &str) -> &str {
        let start = self.passages.get(passage).map_or(0, |bytes| bytes.start);
        let file = self.files.get(self.files.partition_point(|file| file.bytes.end <= start));
        file.map_or(&self.name, |file| &file.name)
    }

    /// The names of the files in which no part of any passage stands.
    pub fn unused_files(&self) -> impl Iterator<Item = &str> {
        let is_used = files_used(&self.passages, &self.extents());
        self.files.iter().zip(is_used).filter(|(_, is_used)| !is_used).map(|(file, _)| file.name.as_str())
    }
}
