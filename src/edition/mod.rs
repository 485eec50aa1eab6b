//! Games as a static site or as TEI. Both are made from one description of each game, by templates.

mod book;
mod cruxes;
mod folder;
mod render;
mod rules;
mod text;
mod volume;

use minijinja::{Value, context};

pub use folder::{Folder, FolderError, Pages};
pub use volume::{Volume, identity, interprets};

use book::Book;
use render::{Renderer, slug, value_of};

pub const FRONT_PAGE: &str = "index.html";
pub const STYLESHEET: &str = include_str!("assets/edition.css");
const SCRIPT: &str = include_str!("assets/edition.js");

fn books(volumes: &[Volume]) -> Vec<Book<'_>> {
    volumes
        .iter()
        .zip(volume::folder_names(volumes))
        .map(|(volume, folder)| Book::of(volume, folder))
        .collect()
}

/// One document for each game.
pub fn tei(volumes: &[Volume]) -> Result<Pages, minijinja::Error> {
    let renderer = Renderer::new(volumes)?;
    let document = |book: &Book| {
        Ok((
            format!("{}.xml", book.folder),
            renderer.render("tei.xml", context! { volume => value_of(book)? })?,
        ))
    };
    books(volumes).iter().map(document).collect()
}

pub fn site(title: &str, volumes: &[Volume]) -> Result<Pages, minijinja::Error> {
    let (renderer, books) = (Renderer::new(volumes)?, books(volumes));
    let mut pages =
        Pages::from([("edition.css".into(), STYLESHEET.into()), ("edition.js".into(), SCRIPT.into())]);
    let described = books.iter().map(value_of).collect::<Result<Vec<_>, _>>()?;
    for ((volume, book), described) in volumes.iter().zip(&books).zip(&described) {
        let mut add = |file: &str, page: &str, index: Option<usize>| {
            let context = context! { title, page, index, volume => described.clone() };
            pages.insert(
                format!("{}/{file}.html", book.folder),
                renderer.render(&format!("{page}.html"), context)?,
            );
            Ok::<_, minijinja::Error>(())
        };
        for page in ["text", "rules", "apparatus"] {
            add(page, page, None)?;
        }
        for (index, crux) in volume.apparatus.cruxes().enumerate() {
            add(&format!("crux-{}", slug(&crux.name.text)), "crux", Some(index))?;
        }
    }
    let works = value_of(&each_once(books.iter().flat_map(|book| &book.works), |work| &work.file))?;
    let files = value_of(&each_once(books.iter().flat_map(|book| &book.files), |file| &file.path))?;
    for page in ["index", "bibliography"] {
        let volumes = Value::from(described.clone());
        let context = context! { title, page, volumes, works => works.clone(), files => files.clone() };
        pages.insert(format!("{page}.html"), renderer.render(&format!("{page}.html"), context)?);
    }
    Ok(pages)
}

fn each_once<'a, T>(items: impl Iterator<Item = &'a T>, name: impl Fn(&'a T) -> &'a String) -> Vec<&'a T> {
    let mut seen = std::collections::BTreeSet::new();
    items.filter(|item| seen.insert(name(item))).collect()
}
