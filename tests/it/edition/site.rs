//! What the pages hold.

use std::collections::{BTreeMap, BTreeSet};

use super::{attributes, files_in, publish, race};
use crate::support::{Desk, ludus};

/// Every link leads to a file and an id of the edition, and nothing is fetched from elsewhere.
fn assert_self_contained(files: &BTreeMap<String, String>) {
    let ids: BTreeMap<_, _> =
        files.iter().map(|(name, page)| (name.as_str(), attributes(page, "id"))).collect();
    for (name, page) in files.iter().filter(|(name, _)| name.ends_with(".html")) {
        let own = &ids[name.as_str()];
        assert_eq!(own.iter().collect::<BTreeSet<_>>().len(), own.len(), "{name} repeats an id");
        let folder = name.split_once('/').map_or(String::new(), |(folder, _)| format!("{folder}/"));
        let links =
            attributes(page, "href").into_iter().filter(|it| !it.starts_with("https://") && *it != "data:,");
        for link in links.chain(attributes(page, "src")) {
            let (file, id) = link.split_once('#').unwrap_or((link, ""));
            let target = match file.strip_prefix("../") {
                _ if file.is_empty() => name.clone(),
                Some(above) => above.to_owned(),
                None => format!("{folder}{file}"),
            };
            let found = ids.get(target.as_str()).is_some_and(|ids| id.is_empty() || ids.contains(&id));
            assert!(found, "{name} links to {link}");
        }
    }
    assert!(!files["edition.css"].contains("url(") && !files["edition.css"].contains("@import"));
}

#[test]
fn every_bundled_game_is_published_with_sound_links() {
    let desk = Desk::empty();
    let out = desk.path().to_str().unwrap();
    let said = ludus(&["edition", "variants", "--no-play", "--out", out]).exits(0).stdout;
    assert!(said.contains("5 interpretations"), "{said}");
    let files = files_in(desk.path());
    assert_self_contained(&files);
    assert!(files["tab/apparatus.html"].contains("Interpretations by crux"));
    assert!(files["tab/rules.html"].contains(">3/8<"), "the odds of two white");
    assert!(files["kioch/text.html"].contains("<bdi>Hyde</bdi> on <bdi>Kioz"));
    assert!(!files.contains_key("tab/findings.html") && !files.contains_key("literal/text.html"));
}

#[test]
fn the_pages_tell_the_crux_from_text_to_figures() {
    let desk = race("");
    publish(&desk, &["--out", "site", "--seed", "7"]).exits(0);
    let files = files_in(&desk.path().join("site"));
    assert_self_contained(&files);
    for (page, expected) in [
        (
            "race/text.html",
            "Qui venit <a class=\"disputed\" tabindex=\"-1\" href=\"crux-meeting.html\">hostem tollit</a>",
        ),
        ("race/text.html", "class=\"rule attested\"><span dir=\"auto\">A man runs"),
        ("race/text.html", "class=\"rule supplied\"><span dir=\"auto\">The first man home"),
        ("race/rules.html", "<code>on landing capture { take enemy men from here }</code>"),
        ("race/apparatus.html", "crux-meeting.html#reading-barred"),
        ("race/crux-meeting.html", "Certainty: low"),
        ("race/findings.html", "class=\"curve\""),
        ("race/findings.html", "<span class=\"holds\">holds</span>"),
        ("colophon.html", "Seed</th><td>7<"),
        ("colophon.html", "readings/gentle.lud"),
    ] {
        assert!(files[page].contains(expected), "{page} lacks {expected}:\n{}", files[page]);
    }
}

#[test]
fn a_measure_with_the_name_of_a_built_in_one_is_judged_by_its_own_figures() {
    let desk = race("");
    let rules = desk.read("race.lud") + "measure draws \"Men drawn off\" { on capture add taken }\n";
    let desk = desk.with("race.lud", rules);
    publish(&desk, &["--out", "site"]).exits(0);
    let page = desk.read("site/race/crux-meeting.html");
    assert!(page.contains("<b>draws</b>") && !page.contains("draws&#160;"), "{page}");
}

#[test]
fn the_command_on_a_page_gives_the_figures_on_it() {
    let desk = race("");
    publish(&desk, &["--out", "site", "--seed", "7"]).exits(0);
    let page = desk.read("site/race/crux-meeting.html");
    let command = page.split("<code><span>ludus ").nth(1).unwrap().split("</code>").next().unwrap();
    let command = command.replace("<span>", "").replace("</span>", "");
    let drawing = desk.ludus(&command.split(' ').chain(["--svg", "-"]).collect::<Vec<_>>()).exits(0).stdout;
    let plots: Vec<_> = page.split("class=\"plot\"").skip(1).collect();
    assert!(!plots.is_empty());
    for plot in plots {
        let in_words = plot.split("<desc>").nth(1).unwrap().split('<').next().unwrap();
        assert!(in_words.contains(", from ") && drawing.contains(in_words), "{in_words}");
    }
}

#[test]
fn it_is_the_same_when_built_again_anywhere_on_any_number_of_threads() {
    let (desk, elsewhere) = (race(""), race(""));
    publish(&desk, &["--out", "site", "--threads", "1"]).exits(0);
    let file = elsewhere.path().join("race.lud");
    elsewhere
        .ludus(&["edition", file.to_str().unwrap(), "--games", "40", "--out", "other", "--threads", "3"])
        .exits(0);
    assert!(files_in(&desk.path().join("site")) == files_in(&elsewhere.path().join("other")));
}

#[test]
fn a_chosen_reading_is_the_one_adopted() {
    let desk = race("");
    publish(&desk, &["--out", "site", "--choose", "meeting=barred"]).exits(0);
    assert!(desk.read("site/race/text.html").contains("No man lands on an enemy."));
    assert!(desk.read("site/race/crux-meeting.html").contains("taken</i> against <i dir=\"auto\">barred"));
    let refused = publish(&desk, &["--out", "site", "--choose", "meeting=bared"]).exits(2);
    assert!(refused.stderr.contains("Did you mean `barred`"), "{}", refused.stderr);
}

#[test]
fn a_facsimile_can_only_be_a_web_address() {
    let desk = race("");
    let book = desk.read("book.toml").replace("https://example.org", "javascript:alert(1)//");
    let desk = desk.with("book.toml", book);
    assert!(publish(&desk, &["--out", "site"]).exits(1).stderr.contains("must be a web address"));
    assert!(!desk.path().join("site").exists());
}

#[test]
fn a_faulty_draft_among_the_interpretations_is_left_out_with_a_word() {
    let desk = race("")
        .with("readings/draft.lud", "ludus 1\nvariant \"Draft\" of \"../race.lud\"\nchoose meeting = no\n");
    let built = publish(&desk, &["--out", "site", "--no-play"]).exits(0);
    assert!(built.stderr.contains("draft.lud is left out"), "{}", built.stderr);
    assert!(built.stdout.contains("1 interpretation"), "{}", built.stdout);
}
