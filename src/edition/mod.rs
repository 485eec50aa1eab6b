//! Games as a static site or as TEI. Both are made from one description of each game, by templates.

#![allow(clippy::disallowed_methods, reason = "a front end")]

mod folder;
mod render;

use minijinja::{Value, context};

pub use folder::{Folder, FolderError, Pages};

use crate::api::edition::{Effort, Findings, Volume, books, slug};
use render::{Renderer, value_of};

pub const FRONT_PAGE: &str = "index.html";
pub const STYLESHEET: &str = include_str!("assets/edition.css");
const SCRIPT: &str = include_str!("assets/edition.js");

/// One document for each game.
pub fn tei(volumes: &[Volume]) -> Result<Pages, minijinja::Error> {
    let renderer = Renderer::new(volumes)?;
    let mut pages = Pages::new();
    for book in &books(volumes) {
        pages.insert(
            format!("{}.xml", book.folder),
            renderer.render("tei.xml", context! { volume => value_of(book) })?,
        );
    }
    Ok(pages)
}

/// `played` has the findings of each game, unless none was played.
pub fn site(
    title: &str,
    volumes: &[Volume],
    played: Option<&(Effort, Vec<Findings>)>,
) -> Result<Pages, minijinja::Error> {
    let (renderer, books) = (Renderer::new(volumes)?, books(volumes));
    let mut pages =
        Pages::from([("edition.css".into(), STYLESHEET.into()), ("edition.js".into(), SCRIPT.into())]);
    let effort = &value_of(&played.map(|(effort, _)| effort));
    let described: Vec<_> = books.iter().map(value_of).collect();
    for (number, (book, volume)) in books.iter().zip(&described).enumerate() {
        let findings = &value_of(&played.map(|(_, findings)| &findings[number]));
        let parts = ["text", "rules", "apparatus"].into_iter().chain(played.map(|_| "findings"));
        let cruxes = book.cruxes.iter().enumerate();
        let cruxes = cruxes.map(|(index, crux)| (format!("crux-{}", slug(&crux.name)), "crux", index));
        for (file, page, index) in parts.map(|page| (page.to_owned(), page, 0)).chain(cruxes) {
            let (effort, volume, findings) = (effort.clone(), volume.clone(), findings.clone());
            let context = context! { title, page, effort, volume, findings, index };
            pages.insert(
                format!("{}/{file}.html", book.folder),
                renderer.render(&format!("{page}.html"), context)?,
            );
        }
    }
    let works = value_of(&each_once(books.iter().flat_map(|book| &book.works), |work| &work.file));
    let files = value_of(&each_once(books.iter().flat_map(|book| &book.files), |file| &file.path));
    for page in ["index", "bibliography", "colophon"] {
        let (effort, works, files) = (effort.clone(), works.clone(), files.clone());
        let context =
            context! { title, page, effort, works, files, volumes => Value::from(described.clone()) };
        pages.insert(format!("{page}.html"), renderer.render(&format!("{page}.html"), context)?);
    }
    Ok(pages)
}

fn each_once<'a, T>(items: impl Iterator<Item = &'a T>, name: impl Fn(&'a T) -> &'a String) -> Vec<&'a T> {
    let mut seen = std::collections::BTreeSet::new();
    items.filter(|item| seen.insert(name(item))).collect()
}
