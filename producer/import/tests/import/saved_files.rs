//! Files as people save them, and as they get damaged.

use std::io::Write;

use touchline_import::{Import, Options};

use crate::formats::TRACKING;
use crate::{Imported, assert_refused, files_in, fixture, resaved};

const TABLES: [&str; 4] = ["metrica_csv", "last_row", "table_long", "table_wide"];

#[track_caller]
fn assert_same<B: AsRef<[u8]>>(name: &str, how: &str, save: impl Fn(String) -> B) {
    let (clean, saved) =
        (Imported::from(&fixture(name)), Imported::from(resaved(name, |_, text| save(text)).path()));
    assert_eq!(saved.faults(), clean.faults(), "{name}, {how}");
    assert!(
        (saved.init, saved.frames, saved.events) == (clean.init, clean.frames, clean.events),
        "{name}, {how}"
    );
}

#[test]
fn encodings_line_ends_and_compression_change_nothing() {
    for name in TRACKING.map(|(name, _)| name).into_iter().chain(["last_row", "statsbomb", "opta"]) {
        assert_same(name, "byte-order mark", |text| format!("\u{feff}{text}"));
        assert_same(name, "UTF-16", |text| {
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
        });
        assert_same(name, "Windows-1252", |text| encoding_rs::WINDOWS_1252.encode(&text).0.into_owned());
        assert_same(name, "CRLF and blank lines", |text| text.replace('\n', "\r\n\r\n"));
        assert_same(name, "CR, and none at the end", |text| text.trim_end().replace('\n', "\r"));
        assert_same(name, "gzip", |text| {
            let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
            packer.write_all(text.as_bytes()).and_then(|()| packer.finish()).unwrap()
        });
        assert_same(name, "bzip2", |text| {
            let mut packer = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
            packer.write_all(text.as_bytes()).and_then(|()| packer.finish()).unwrap()
        });
    }
}

#[test]
fn a_spreadsheets_habits_change_nothing() {
    for name in TABLES {
        assert_same(name, "semicolons and decimal commas", |text| text.replace(',', ";").replace('.', ","));
        assert_same(name, "tabs", |text| text.replace(',', "\t"));
        assert_same(name, "a title", |text| format!("Exported on Monday, by Sam\n\n{text}"));
        assert_same(name, "empty rows", |text| text.replace('\n', "\n,,,\n"));
        assert_same(name, "padding", |text| text.replace(',', " , "));
    }
    assert_same("metrica_csv", "no-break spaces", |text| text.replace(' ', "\u{a0}"));
    assert_same("metrica_csv", "a blank row in the header", |text| {
        text.replace("Period,Frame", "Tracking,,,\nPeriod,Frame")
    });
    assert_same("table_wide", "upper case", |text| text.replacen("home_1_x", "HOME_1_X", 1));
    assert_same("table_long", "ids with a point", |text| text.replace(",7,", ",7.0,"));
    assert_same("metrica_csv", "upper case", |text| text.to_uppercase());
    assert_same("table_long", "quotes", |text| {
        text.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\",\""))).collect::<String>()
    });
    assert_same("table_long", "other titles", |text| {
        text.replace("period,time,team,player,name,x,y,z", "Half,Time [s],TEAM,Player,Name,X (m),Y (m),Z (m)")
    });
}

/// With one more column, which has `note` of each line's number from 0.
fn with_notes(text: &str, line_end: &str, note: impl Fn(usize) -> &'static str) -> String {
    text.lines().enumerate().map(|(index, line)| format!("{line},{}{line_end}", note(index))).collect()
}

#[test]
fn line_breaks_in_quoted_cells_change_nothing() {
    let clean = Imported::from(&fixture("table_long"));
    for line_end in ["\n", "\r\n", "\r"] {
        for note in ["\"late\nrun\"", "\"a, \"\"b\"\"\r\n\r\n\"\"c\"\", d\n\"", "\"\n\""] {
            let note = |index| if index % 4 == 0 { note } else { "" };
            let folder = resaved("table_long", |_, text| with_notes(&text, line_end, note));
            let noted = Imported::from(folder.path());
            assert_eq!(noted.faults(), clean.faults(), "{line_end:?} and {:?}", note(0));
            assert!((&noted.init, &noted.frames) == (&clean.init, &clean.frames));
        }
    }
    assert_same("table_long", "in titles", |text| text.replacen("x,y,z", "\"x\n(m)\",\"y\n(m)\",z", 1));
    assert_same("metrica_csv", "in events", |text| text.replace(",SET PIECE,", ",\"SET\r\nPIECE\","));
}

#[test]
fn stray_quotes_swallow_no_rows_and_later_lines_keep_their_numbers() {
    let note = |index| match index {
        0 => "note",
        2 => "\"opened",
        5 => "closed\"",
        7 => "\"never closed",
        8 => "\"two\nlines\"",
        _ => "",
    };
    let folder = resaved("table_long", |_, text| with_notes(&text, "\n", note) + "cut,short\n");
    let (clean, noted) = (Imported::from(&fixture("table_long")), Imported::from(folder.path()));
    assert!(noted.frames == clean.frames);
    let lines = std::fs::read_to_string(folder.path().join("positions.csv")).unwrap().lines().count();
    noted.assert_warns(&format!("skipped a damaged line (1 time, at line {lines})"));
}

#[test]
fn json_may_be_laid_out_in_any_way() {
    let values = |text: &str| {
        serde_json::Deserializer::from_str(text)
            .into_iter()
            .map(Result::unwrap)
            .collect::<Vec<serde_json::Value>>()
    };
    for name in ["tracab_json", "second_spectrum", "skillcorner_v2", "pff", "statsbomb"] {
        assert_same(name, "indented", |text| {
            values(&text).iter().map(|value| format!("{value:#}\n")).collect::<String>()
        });
        assert_same(name, "Python's NaN", |text| text.replace("null", "NaN"));
        assert_same(name, "ids with a point", |text| text.replace(":10,", ":10.0,"));
        assert_same(name, "on one line", |text| text.replace('\n', ""));
    }
}

#[test]
fn a_damaged_line_costs_only_that_line_and_is_reported() {
    for (name, file, line, frames) in [
        ("tracab_dat", "tracking.dat", 3, 5),
        ("tracab_json", "tracking.json", 3, 5),
        ("epts", "tracking.txt", 4, 5),
        ("second_spectrum", "tracking.jsonl", 1, 5),
        ("skillcorner_v2", "tracking.json", 4, 5),
        ("pff", "tracking.jsonl", 2, 5),
        ("stats_perform", "ma25.txt", 2, 5),
        ("table_wide", "positions.csv", 3, 5),
        ("table_long", "positions.csv", 3, 6),
        ("metrica_csv", "tracking_1.csv", 5, 6),
        ("sportec", "positions.xml", 4, 6),
    ] {
        let cut = |(number, text): (usize, &str)| {
            format!("{}\n", if number == line { &text[..text.len() * 3 / 5] } else { text })
        };
        let folder =
            resaved(
                name,
                |own, text| if own == file { (1..).zip(text.lines()).map(cut).collect() } else { text },
            );
        let imported = Imported::from(folder.path());
        imported.assert_warns(&format!("{file}: skipped a damaged line (1 time, at line {line})"));
        assert_eq!(imported.frames.len(), frames, "{name}");
    }
}

#[test]
fn a_frame_number_gone_wild_does_not_stretch_the_match() {
    let folder = resaved("metrica_csv", |_, text| text.replace("\n1,2,0.08", "\n1,99999999,0.08"));
    let imported = Imported::from(folder.path());
    imported.assert_warns("hours from the rest");
    assert!(imported.frames.len() == 5 && imported.frames[4].t < 5000);
}

/// Whatever is accepted must still conform, which `Imported` checks.
#[test]
fn no_corruption_panics_or_gives_a_stream_that_does_not_conform() {
    const JUNK: [&str; 12] =
        ["", "\"", "9999999999999999999", "-", "1e39", "\n", "{", ">", ",", "é", ":", "0"];
    let mut random = fastrand::Rng::with_seed(7);
    for source in files_in(&fixture("")).into_iter().filter(|path| path.is_dir()) {
        for _ in 0..40 {
            let seed = random.u64(..);
            let folder = resaved(source.file_name().unwrap().to_str().unwrap(), |name, text| {
                let (mut random, mut bytes) =
                    (fastrand::Rng::with_seed(seed ^ name.len() as u64), text.into_bytes());
                for _ in 0..random.usize(..4) {
                    let at = random.usize(..bytes.len() - 3);
                    bytes.splice(at..at + random.usize(..3), JUNK[random.usize(..JUNK.len())].bytes());
                }
                bytes
            });
            if Import::open(&[folder.path()], &Options::default(), |_| {}).is_ok() {
                println!("{source:?} with seed {seed}");
                assert!(!Imported::from(folder.path()).frames.is_empty());
            }
        }
    }
}

#[test]
fn metrica_columns_that_have_been_moved_are_refused() {
    let reverse = |line: &str| line.rsplit(',').collect::<Vec<_>>().join(",") + "\n";
    let folder = resaved("metrica_csv", |_, text| text.lines().map(reverse).collect::<String>());
    assert_refused(folder.path(), &Options::default(), "its columns must be");
}
