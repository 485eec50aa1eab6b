use super::{RACE, assert_says, race, run};
use crate::support::Desk;

const SWEEP: &str = "sweep race.lud --samples 20 --games 10";

fn whole(desk: &Desk, format: &str) -> String {
    run(desk, &format!("{SWEEP} --format {format}")).exits(0).stdout
}

fn in_three_shards() -> Desk {
    let desk = race();
    for index in 1..=3 {
        run(&desk, &format!("{SWEEP} --shard {index}/3 --results {index}.jsonl")).exits(0);
    }
    desk
}

#[test]
fn merged_shards_equal_the_unsharded_sweep() {
    let desk = in_three_shards();
    for format in ["json", "csv", "text", "markdown"] {
        let merged = run(&desk, &format!("merge 3.jsonl 1.jsonl 2.jsonl --format {format}"));
        assert_eq!(merged.exits(0).stdout, whole(&desk, format));
    }
    let piped = run(&desk, &format!("{SWEEP} --shard 2/3")).exits(0).stdout;
    let desk = desk.with("2.jsonl", piped);
    assert_eq!(run(&desk, "merge . --format json").exits(0).stdout, whole(&desk, "json"));
}

#[test]
fn missing_doubled_foreign_and_broken_shards_are_refused() {
    let desk = in_three_shards().with("other.lud", RACE.replace("goal = 30", "goal = 31"));
    run(&desk, &format!("{SWEEP} --seed 2 --shard 3/3 --results seed.jsonl")).exits(0);
    run(&desk, &format!("{SWEEP} --shard 3/4 --results of.jsonl")).exits(0);
    run(&desk, &format!("{} --shard 3/3 --results rules.jsonl", SWEEP.replace("race", "other"))).exits(0);
    let third = desk.read("3.jsonl");
    let desk = (desk.with("short.jsonl", &third[..third.len() - 2]))
        .with("twice.jsonl", format!("{third}{}\n", third.lines().nth(1).unwrap()))
        .with("level.jsonl", third.replace("\"levels\":[", "\"levels\":[9"))
        .with("index.jsonl", third.replace("\"number\":3,", "\"number\":4,"))
        .with("later.jsonl", third.replacen("\"format_version\":1", "\"format_version\":2", 1));
    for (last, words) in [
        ("", "not all 3 shards are given; missing: 3"),
        ("3.jsonl 1.jsonl", "shard 1/3 is given twice"),
        ("seed.jsonl", "differ in: --seed"),
        ("of.jsonl", "differ in: the number of shards"),
        ("rules.jsonl", "differ in: the text of the rules"),
        ("short.jsonl", "it has 5 of its 6 combinations"),
        ("twice.jsonl", "damaged at line 8"),
        ("index.jsonl", "damaged at line"),
        ("level.jsonl", "not the results file"),
        ("later.jsonl", "version 2 of the format"),
        ("race.lud", "not the results file"),
    ] {
        assert_says(&run(&desk, &format!("merge 1.jsonl 2.jsonl {last}")).exits(1).stderr, words);
    }
}

#[test]
fn a_sweep_resumes_wherever_it_was_cut_off() {
    let (desk, line) = (race(), format!("{SWEEP} --results kept.jsonl --format json --threads 1"));
    let expected = whole(&desk, "json");
    assert_eq!(run(&desk, &line).exits(0).stdout, expected);
    let full = desk.read("kept.jsonl");
    let header = full.find('\n').unwrap();
    for cut in [0, 5, header, header + 1, header + 40, full.len() / 2, full.len() - 1, full.len()] {
        let desk = race().with("kept.jsonl", &full[..cut]);
        assert_eq!(run(&desk, &line).exits(0).stdout, expected, "cut at {cut}");
        assert_eq!(desk.read("kept.jsonl"), full, "cut at {cut}");
    }
}

#[test]
fn results_saved_again_by_another_program_are_merged_and_resumed() {
    let desk = Desk::empty().with("race.lud", RACE.replacen("game \"", "game \"Prælium Cæsaris ", 1));
    let line = format!("{SWEEP} --results kept.jsonl --format json --threads 1");
    let expected = run(&desk, &line).exits(0).stdout;
    let full = desk.read("kept.jsonl");
    let savings: [fn(&str) -> Vec<u8>; 4] = [
        |text| {
            format!("\u{feff}{text}")
                .replace('\n', "\r\n")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| encoding_rs::WINDOWS_1252.encode(text).0.into_owned(),
        |text| text.replace('\n', "\r\r").into_bytes(),
        |text| text.trim_end().into(),
    ];
    let begun: String = full.split_inclusive('\n').take(4).collect();
    for save in savings {
        std::fs::write(desk.path().join("kept.jsonl"), save(&full)).unwrap();
        assert_eq!(run(&desk, "merge kept.jsonl --format json").exits(0).stdout, expected);
        std::fs::write(desk.path().join("kept.jsonl"), save(&begun)).unwrap();
        assert_says(&run(&desk, &line).exits(0).stderr, "Resuming: 3 of 20");
        assert_eq!(desk.read("kept.jsonl"), full);
    }
}

#[test]
fn what_was_kept_is_not_played_again() {
    let (desk, line) = (race(), format!("{SWEEP} --results kept.jsonl --format json --threads 1"));
    run(&desk, &line).exits(0);
    let start: String = desk.read("kept.jsonl").split_inclusive('\n').take(2).collect();
    let output =
        run(&desk.with("kept.jsonl", start.replace("\"required\":[]", "\"required\":[\"kept\"]")), &line);
    assert_says(&output.stderr, "Resuming: 1 of 20 combinations are done.");
    assert_eq!(output.json()["combinations"][0]["required"][0], "kept");
}

#[test]
fn no_other_file_is_overwritten() {
    let desk = in_three_shards().with("note.txt", "one line, unfinished");
    for (options, file, words) in [
        ("--shard 1/3 --seed 2", "1.jsonl", "differs in: --seed"),
        ("--shard 2/3", "1.jsonl", "differs in: --shard"),
        ("", "race.lud", "not the results file"),
        ("", "note.txt", "not the results file"),
    ] {
        let before = desk.read(file);
        assert_says(&run(&desk, &format!("{SWEEP} {options} --results {file}")).exits(1).stderr, words);
        assert_eq!(desk.read(file), before);
    }
}

#[test]
fn two_sweeps_cannot_write_one_file() {
    let desk = race();
    let file = std::fs::File::create(desk.path().join("kept.jsonl")).unwrap();
    file.lock().unwrap();
    assert_says(&run(&desk, &format!("{SWEEP} --results kept.jsonl")).exits(1).stderr, "another sweep");
}

#[cfg(unix)]
mod scripts {
    use super::*;
    use crate::support::repository;

    fn script(desk: &Desk, name: &str, arguments: &str, variables: &[(&str, &str)]) -> String {
        let mut command = std::process::Command::new("sh");
        command
            .arg(repository().join("cluster").join(name))
            .args(arguments.split(' '))
            .args(SWEEP.split(' ').skip(1));
        command.current_dir(desk.path()).env("LUDUS", env!("CARGO_BIN_EXE_ludus")).env("HOME", desk.path());
        let output = command.envs(variables.iter().copied()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[test]
    fn the_job_script_plays_the_shard_that_slurm_names() {
        let desk = race();
        for (task, arguments) in [("1", "shards"), ("2", "shards --threads 2")] {
            script(
                &desk,
                "sweep.sbatch",
                arguments,
                &[("SLURM_ARRAY_TASK_ID", task), ("SLURM_ARRAY_TASK_MAX", "2")],
            );
        }
        assert_eq!(run(&desk, "merge shards --format json").exits(0).stdout, whole(&desk, "json"));
    }
}
