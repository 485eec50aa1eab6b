//! The options that name a game and its readings.

use std::path::{Path, PathBuf};

use super::common::tell_faults;
use crate::api::{self, Apparatus, Chosen, ParamValue, Result, Selection};
use crate::disk::Disk;

#[derive(clap::Args)]
pub struct ChoiceArgs {
    /// Take this reading of a crux (repeatable)
    #[arg(long, value_name = "CRUX=READING", value_parser = parse_choice)]
    pub choose: Vec<(String, String)>,
    /// Give a param this value (repeatable)
    #[arg(long, value_name = "PARAM=VALUE", value_parser = parse_setting)]
    pub set: Vec<(String, ParamValue)>,
}

#[derive(clap::Args)]
pub struct LenderArgs {
    /// Also offer the readings that this variant adds; take one with --choose (repeatable)
    #[arg(long, value_name = "FILE")]
    pub readings_from: Vec<PathBuf>,
}

impl LenderArgs {
    pub fn load(&self, file: &Path) -> Result<Apparatus> {
        let apparatus = api::load_with(file, &self.readings_from, &Disk)?;
        tell_faults(|colour| api::loans_in_part(&apparatus).text(colour));
        Ok(apparatus)
    }
}

#[derive(clap::Args)]
pub struct GameArgs {
    /// A game or variant (.lud)
    pub file: PathBuf,
    #[command(flatten)]
    pub lenders: LenderArgs,
    #[command(flatten)]
    pub choices: ChoiceArgs,
}

impl ChoiceArgs {
    pub fn selection(&self) -> Selection {
        Selection { choose: self.choose.clone(), set: self.set.clone() }
    }
}

impl GameArgs {
    pub fn load(&self) -> Result<Apparatus> {
        self.lenders.load(&self.file)
    }

    pub fn choose<'a>(&self, apparatus: &'a Apparatus) -> Result<Chosen<'a>> {
        self.choices.selection().apply(apparatus)
    }
}

fn parse_choice(text: &str) -> Result<(String, String), String> {
    use unicode_normalization::UnicodeNormalization;
    let (name, value) = text.split_once('=').ok_or("write a name, `=` and a value, with no spaces")?;
    Ok((name.trim().nfc().collect(), value.trim().nfc().collect()))
}

fn parse_setting(text: &str) -> Result<(String, ParamValue), String> {
    let (name, value) = parse_choice(text)?;
    Ok((name, value.parse()?))
}
