//! Games as a static site or as TEI. Both are made from one description of each game, by templates.

#![allow(clippy::disallowed_methods, reason = "a front end")]

mod folder;
mod player;
mod render;

use itertools::Itertools;
use minijinja::{Value, context};

pub use folder::{Folder, FolderError, Pages};
pub use player::Player;

use crate::api::edition::{Effort, Findings, Playable, Volume, Weighed, books, slug};
use crate::api::text::sha256;
use render::{templates, value_of};

pub const FRONT_PAGE: &str = "index.html";
pub const STYLESHEET: &str = include_str!("assets/edition.css");
const ASSETS: [(&str, &str); 3] = [
    ("edition.css", STYLESHEET),
    ("edition.js", include_str!("assets/edition.js")),
    ("search.js", include_str!("assets/search.js")),
];
/// So much of the hash of its files names a version of an edition.
const VERSION_DIGITS: usize = 8;

/// What a citation of the edition says.
#[derive(serde::Serialize)]
pub struct Imprint {
    pub title: String,
    pub editor: String,
    /// As 2026-12-31.
    pub date: String,
    /// Of the folder in which it will be published, if that is known.
    pub address: Option<String>,
}

/// One document for each game.
pub fn tei(volumes: &[Volume]) -> Result<Pages, minijinja::Error> {
    let (templates, mut pages) = (templates(volumes)?, Pages::new());
    for book in &books(volumes) {
        let page = templates.get_template("tei.xml")?.render(context! { volume => value_of(book) })?;
        pages.insert(format!("{}.xml", book.folder), page.into());
    }
    Ok(pages)
}

/// `played` has the findings of each game, unless none was played; `playable` is there if the player is.
pub fn site(
    imprint: &Imprint,
    volumes: &[Volume],
    weighings: &[Option<Weighed>],
    played: Option<&(Effort, Vec<Findings>)>,
    playable: Option<&Playable>,
) -> Result<Pages, minijinja::Error> {
    let (mut templates, books, title) = (templates(volumes)?, books(volumes), &imprint.title);
    let files = books.iter().flat_map(|book| &book.files).unique_by(|file| &file.path).collect_vec();
    let addresses = playable.iter().flat_map(|it| itertools::izip!(&books, volumes, &it.files));
    let addresses =
        addresses.map(|(book, volume, file)| (book.folder.clone(), player::address(volume, file)));
    templates.add_global("player", Value::from_pairs(addresses));
    templates.add_global("imprint", value_of(imprint));
    let version = sha256(files.iter().map(|it| &it.sha256).join(""));
    templates.add_global("edition_version", version[..VERSION_DIGITS].to_owned());
    let render = |page: &str, context: Value| {
        templates.get_template(&format!("{page}.html"))?.render(context).map(String::into_bytes)
    };
    let mut pages = Pages::from(ASSETS.map(|(name, text)| (name.into(), text.into())));
    let effort = &value_of(&played.map(|(effort, _)| effort));
    let described: Vec<_> = books.iter().map(value_of).collect();
    for (number, (book, volume)) in books.iter().zip(&described).enumerate() {
        let findings = &value_of(&played.map(|(_, findings)| &findings[number]));
        let weighed = &value_of(&weighings[number]);
        let parts = ["text", "rules", "apparatus"].into_iter().chain(played.map(|_| "findings"));
        let parts = parts.chain(weighings[number].as_ref().map(|_| "weighing"));
        let cruxes = book.cruxes.iter().enumerate();
        let cruxes = cruxes.map(|(index, crux)| (format!("crux-{}", slug(&crux.name)), "crux", index));
        for (file, page, index) in parts.map(|page| (page.to_owned(), page, 0)).chain(cruxes) {
            let (effort, volume, findings) = (effort.clone(), volume.clone(), findings.clone());
            let context =
                context! { title, page, effort, volume, findings, index, weighed => weighed.clone() };
            pages.insert(format!("{}/{file}.html", book.folder), render(page, context)?);
        }
    }
    let works =
        value_of(&books.iter().flat_map(|book| &book.works).unique_by(|work| &work.file).collect_vec());
    let files = value_of(&files);
    for page in ["index", "search", "terms", "bibliography", "colophon"] {
        let (effort, works, files) = (effort.clone(), works.clone(), files.clone());
        let context = context! { title, page, effort, works, files, weighings => value_of(&weighings), volumes => Value::from(described.clone()) };
        pages.insert(format!("{page}.html"), render(page, context)?);
    }
    Ok(pages)
}
