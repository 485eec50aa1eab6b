//! The site, opened from the disk in Chromium.

use crate::browser::{Browser, CHROMIUM, ENTER, LEFT};
use crate::editions::{HOSTILE, files_in, publish, race};
use crate::needs::{Test, tests};

pub const TESTS: &[Test] = tests! {
    disputed_words_lead_to_a_parting_game_that_can_be_stepped_through: CHROMIUM,
    without_scripts_every_step_is_shown: CHROMIUM,
    hostile_text_stays_text_and_every_page_fits_a_narrow_screen: CHROMIUM,
};

const SHOWN: &str = ".steps > li:not([hidden])";

fn disputed_words_lead_to_a_parting_game_that_can_be_stepped_through() {
    let browser = Browser::start();
    let desk = race("");
    publish(&desk, &["--out", "site"]).exits(0);
    browser.open_file(&desk.path().join("site/index.html"));
    browser.click(".contents h2 a");
    browser.click(".original .disputed");
    browser.wait_for_text("h1", "What if enemies meet?");

    browser.wait_for_text("output", "Step 1 of");
    assert_eq!(browser.text(&format!("{SHOWN} figcaption")), "The start.");
    let position = || browser.run(&format!("return document.querySelector('{SHOWN} desc').textContent"));
    let (start, steps) = (position(), browser.count(".steps > li"));
    browser.click("button[value=next]");
    browser.wait_for_text(&format!("{SHOWN} figcaption"), "Turn 1: south throws");
    assert_ne!(position(), start);
    for step in 3..=steps {
        browser.press("button[value=next]", ENTER);
        browser.wait_for_text("output", &format!("Step {step} of {steps}"));
    }
    browser.wait_for_text(&format!("{SHOWN} figcaption"), "Here the readings part.");
    browser.wait_for_text(".branches > :last-child", "No man lands on an enemy.");
    assert_eq!(browser.count(SHOWN), 1);

    browser.press("button[value=next]", &LEFT.repeat(steps));
    assert_eq!(position(), start);
    assert_eq!(browser.errors(), Vec::<String>::new());
}

fn without_scripts_every_step_is_shown() {
    let browser = Browser::without_scripts();
    let desk = race("");
    publish(&desk, &["--out", "site"]).exits(0);
    browser.open_file(&desk.path().join("site/race/crux-meeting.html"));
    let steps = browser.text(".steps");
    assert!(steps.contains("The start.") && steps.contains("Here the readings part."), "{steps}");
    assert_eq!(browser.count(".stepper[hidden]"), 1);
}

fn hostile_text_stays_text_and_every_page_fits_a_narrow_screen() {
    let browser = Browser::start();
    let desk = race(HOSTILE);
    publish(&desk, &["--out", "site"]).exits(0);
    let site = desk.path().join("site");
    browser.resize(360, 700);
    for page in files_in(&site).into_keys().filter(|name| name.ends_with(".html")) {
        browser.open_file(&site.join(&page));
        assert_eq!(browser.count("script:not([src]), #x"), 0, "{page}");
        assert!(browser.run("return document.title").as_str().unwrap().contains(HOSTILE), "{page}");
        let overflow = "return document.documentElement.scrollWidth - document.documentElement.clientWidth";
        assert_eq!(browser.run(overflow), 0, "{page}");
    }
    browser.open_file(&site.join("race/text.html"));
    assert_eq!(browser.text(".original"), format!("Currunt per ordinem {HOSTILE}"));
    assert_eq!(browser.run("return getComputedStyle(document.querySelector('.native')).direction"), "rtl");
    assert_eq!(browser.run("return document.querySelector('.facsimile').host"), "example.org");
    assert_eq!(browser.errors(), Vec::<String>::new());
}
