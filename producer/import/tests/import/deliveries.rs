//! Telling which file is which.

use std::fs;
use std::sync::{Arc, Mutex};

use touchline_import::{Format, Import, Options, is_delivery};

use crate::{Imported, assert_refused, files_in, fixture, folder_with, resaved};

#[test]
fn files_are_known_by_content_in_any_order_and_under_any_name() {
    for source in files_in(&fixture("")).into_iter().filter(|path| path.is_dir()) {
        let folder = tempfile::tempdir().unwrap();
        for (index, file) in files_in(&source).iter().rev().enumerate() {
            fs::copy(file, folder.path().join(format!("{index}.bin"))).unwrap();
        }
        let renamed = files_in(folder.path());
        assert!(is_delivery(&renamed) && is_delivery(&[&source]), "{source:?}");
        assert_eq!(
            Imported::with(&renamed, &Options::default()).frames,
            Imported::from(&source).frames,
            "{source:?}"
        );
    }
}

#[test]
fn streams_chunk_folders_and_other_files_are_not_deliveries() {
    for (name, text) in [
        ("match.ndjson", r#"{"type":"match.init","homePlayers":[],"gameClock":0}"#),
        ("notes.txt", "12:30, kick-off\n"),
        ("budget.csv", "item,cost,time\nballs,30,1\n"),
        ("README.md", "Its columns are\ntime, team, player, x, y\nand it has 3 rows.\n"),
        ("empty", ""),
    ] {
        let folder = folder_with(name, text);
        assert!(!is_delivery(&[folder.path().join(name)]) && !is_delivery(&[folder.path()]), "{name}");
    }
    let chunks = resaved("tracab_dat", |_, text| text);
    fs::write(chunks.path().join("init.json"), "{}").unwrap();
    assert!(!is_delivery(&[chunks.path()]) && !is_delivery(&["ws://localhost/", "-"]));
}

#[test]
fn unrelated_files_are_skipped_with_a_note() {
    let folder = resaved("tracab_dat", |_, text| text);
    fs::write(folder.path().join("crest.png"), b"\x89PNG\r\n\x1a\n\0\0").unwrap();
    let imported = Imported::from(folder.path());
    imported.assert_warns("crest.png");
    assert!(imported.faults().is_empty());
}

#[test]
fn a_missing_companion_is_named() {
    let without = |name, file| {
        let folder = resaved(name, |_, text| text);
        fs::remove_file(folder.path().join(file)).unwrap();
        folder
    };
    for (name, file, words) in [
        ("tracab_dat", "meta.xml", "tracking.dat needs the Tracab metadata file"),
        ("tracab_dat", "tracking.dat", "meta.xml needs the Tracab tracking file"),
        ("metrica_csv", "tracking_2.csv", "the away team's tracking CSV"),
        ("epts", "metadata.xml", "the EPTS metadata XML"),
        ("sportec", "match.xml", "the Sportec match information"),
        ("skillcorner_v3", "match.json", "the SkillCorner match metadata"),
        ("statsbomb", "events.json", "the StatsBomb events"),
    ] {
        assert_refused(without(name, file).path(), &Options::default(), words);
    }
    for (name, file, words) in [
        ("pff", "rosters.json", "missing the PFF rosters"),
        ("second_spectrum", "meta.json", "missing the Second Spectrum metadata"),
        ("stats_perform", "ma1.xml", "missing the Stats Perform MA1"),
    ] {
        Imported::from(without(name, file).path()).assert_warns(words);
    }
}

#[test]
fn a_lone_file_finds_its_companion_beside_it() {
    let imported = Imported::from(&fixture("tracab_dat/tracking.dat"));
    imported.assert_warns("also read the files beside tracking.dat: meta.xml");
    assert_eq!(imported.init.teams[0].name, "Fjällby");
}

#[test]
fn a_delivery_may_have_a_folder_for_each_kind_of_file() {
    let root = tempfile::tempdir().unwrap();
    for kind in ["events", "lineups"] {
        fs::create_dir(root.path().join(kind)).unwrap();
        fs::copy(fixture(&format!("statsbomb/{kind}.json")), root.path().join(kind).join("42.json")).unwrap();
    }
    for path in [root.path().to_owned(), root.path().join("events/42.json")] {
        assert!(is_delivery(&[&path]));
        assert_eq!(Imported::from(&path).shirt(&"112".into()).1, 12);
    }
}

#[test]
fn files_of_different_matches_are_refused() {
    let folder = resaved("tracab_dat", |_, text| text);
    fs::copy(fixture("tracab_json/tracking.json"), folder.path().join("other.json")).unwrap();
    assert_refused(folder.path(), &Options::default(), "more than one match: other.json, tracking.dat");
    let folder = resaved("tracab_dat", |_, text| text.replace("Frame=\"", "Frame=\"9"));
    assert_refused(folder.path(), &Options::default(), "check that both are of one match");
}

#[test]
fn the_format_can_be_forced() {
    let folder =
        resaved("last_row", |_, text| text.replacen("player_num,team,edgecolor,bgcolor", "a,team,b,c", 1));
    let open = |format| Import::open(&[folder.path()], &Options::default().with_format(format), |_| {});
    assert!(open(None).is_err());
    assert_eq!(open(Some(Format::LastRow)).unwrap().frame_count(), 3);
}

#[test]
fn progress_rises_to_one() {
    let shares = Arc::new(Mutex::new(Vec::new()));
    let seen = shares.clone();
    let import = Import::open(&[fixture("sportec")], &Options::default(), move |share| {
        seen.lock().unwrap().push(share)
    });
    import.unwrap().for_each(drop);
    let shares = shares.lock().unwrap();
    assert!(shares.len() > 2 && shares.is_sorted() && shares.last() == Some(&1.0), "{shares:?}");
}
