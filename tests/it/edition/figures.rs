//! Boards, as drawn from their geometry.

use super::{HOSTILE, attributes, files_in, publish, race, read_xml};
use crate::support::{Desk, ludus};

fn figures_in(page: &str) -> Vec<&str> {
    page.split_inclusive("</svg>").filter_map(|part| Some(&part[part.find("<svg")?..])).collect()
}

/// The board of a bundled game as play begins.
fn opening_of(game: &str, options: &[&str]) -> String {
    let (desk, file) = (Desk::empty(), format!("variants/{game}.lud"));
    ludus(&[&["edition", &file, "--no-play", "--out", desk.path().to_str().unwrap()], options].concat())
        .exits(0);
    figures_in(&desk.read("index.html"))[0].to_owned()
}

/// The middle of a square's outline.
fn centre(figure: &str, label: &str) -> (f64, f64) {
    let square = figure.lines().find(|line| line.contains(&format!("data-square=\"{label}\""))).unwrap();
    let outline = square.split("</title>").nth(1).unwrap().split("/>").next().unwrap();
    let number = |name| attributes(outline, name).first().map_or(0.0, |it| it.parse::<f64>().unwrap());
    (number("cx") + number("x") + number("width") / 2.0, number("cy") + number("y") + number("height") / 2.0)
}

#[test]
fn a_store_stands_where_the_track_meets_it() {
    let kalah = opening_of("controls/kalah", &[]);
    let [first, last, own, other] =
        ["A", "F", "south-home", "north-home"].map(|label| centre(&kalah, label).0);
    assert!(other < first && first < last && last < own);

    let ur = opening_of("controls/ur", &[]);
    let row = ["d1", "south-waiting", "south-home", "g1"].map(|label| centre(&ur, label));
    assert!(row.is_sorted_by(|a, b| a.0 < b.0 && (a.1 - b.1).abs() < 0.5), "{row:?}");
    assert_eq!(attributes(&ur, "data-square").len(), 20 + 4);
}

#[test]
fn a_ring_is_round_then_folded_then_described() {
    let ring = opening_of("charatch", &[]);
    let distances = ["1", "9", "20"].map(|label| centre(&ring, label)).map(|(x, y)| x.hypot(y));
    assert!(distances.iter().all(|it| (it - distances[0]).abs() < 0.2), "{distances:?}");

    let folded = opening_of("charatch", &["--set", "subjects=200"]);
    assert_eq!(centre(&folded, "20").0, centre(&folded, "21").0);

    let vast = opening_of("charatch", &["--set", "subjects=2600"]);
    assert!(vast.len() < 2000 && vast.contains("2600 common men"), "{vast}");
}

#[test]
fn every_figure_is_a_whole_document_in_which_hostile_text_stays_text() {
    let desk = race(HOSTILE);
    publish(&desk, &["--out", "site"]).exits(0);
    let files = files_in(&desk.path().join("site"));
    let shapes = ["svg", "title", "desc", "g", "rect", "circle", "path", "polygon", "polyline", "text"];
    let mut all_text = String::new();
    for figure in files.values().flat_map(|page| figures_in(page)) {
        let (text, elements) = read_xml(figure);
        assert_eq!(elements[..3], ["svg", "title", "desc"]);
        assert!(
            elements.iter().all(|name| shapes.contains(&name.as_str())) && !figure.contains("NaN"),
            "{figure}"
        );
        all_text += &text;
    }
    assert!(all_text.contains(HOSTILE) && all_text.contains("<i>: 1 south men"));
}
