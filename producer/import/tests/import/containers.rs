//! Parquet and xlsx, as pandas, pyarrow and polars write them.

use rawzip::CompressionMethod;
use touchline_import::{Format, SourceFile, is_delivery};

use super::*;

fn container(name: &str) -> PathBuf {
    fixture("../containers").join(name)
}

const TABLES: [(&str, &str); 5] = [
    ("wide-snappy.parquet", "table_wide"),
    ("wide.xlsx", "table_wide"),
    ("long-zstd.parquet", "table_long"),
    ("long-gzip-v2.parquet", "table_long"),
    ("sheet-for-each-half.xlsx", "table_long"),
];

#[test]
fn a_table_is_the_same_in_any_container_and_in_a_zip() {
    for (name, csv) in TABLES {
        let (expected, bytes) = (Imported::from(&fixture(csv)), fs::read(container(name)).unwrap());
        let zipped = folder_with("a.zip", zips::zip([("table".into(), bytes)], CompressionMethod::DEFLATE));
        for path in [container(name), zipped.path().to_owned()] {
            assert!(is_delivery(&[&path]), "{name}");
            let imported = Imported::from(&path);
            assert!(
                imported.frames == expected.frames && imported.init.teams == expected.init.teams,
                "{name}"
            );
        }
    }
}

#[test]
fn a_codec_that_is_not_read_and_a_cut_file_say_so() {
    assert_refused(&container("brotli.parquet"), &Options::default(), "save it with snappy or zstd");
    let bytes = fs::read(container("long-zstd.parquet")).unwrap();
    assert_refused(
        folder_with("a.parquet", &bytes[..bytes.len() / 2]).path(),
        &Options::default(),
        "damaged or cut short",
    );
}

#[test]
fn no_damage_to_a_container_panics() {
    let (mut random, mut refused) = (fastrand::Rng::with_seed(3), 0);
    for (name, _) in TABLES {
        for _ in 0..100 {
            let mut bytes = fs::read(container(name)).unwrap();
            let at = random.usize(4..bytes.len());
            bytes[at] = random.u8(..);
            match Import::open_files(&[SourceFile::from_bytes(name, bytes)], &Options::default(), |_| {}) {
                Ok(import) => assert!(import.map(|message| message.unwrap().t()).is_sorted()),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 0);
}

#[test]
fn a_workbook_with_a_cell_out_of_place_is_refused() {
    let open = |place: &str| {
        let text =
            |place: &str, text: &str| format!(r#"<c r="{place}" t="inlineStr"><is><t>{text}</t></is></c>"#);
        let row = |number: u32, cells: [String; 4]| format!(r#"<row r="{number}">{}</row>"#, cells.concat());
        let rows = [
            row(1, [text("A1", "time"), text("B1", "player"), text("C1", "x"), text("D1", "y")]),
            row(2, [text("A2", "0"), text("B2", "7"), text(place, "1"), text("D2", "-2")]),
        ];
        let parts = [
            ("[Content_Types].xml", "<Types/>".to_owned()),
            ("_rels/.rels", r#"<Relationships><Relationship Id="a" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>"#.to_owned()),
            ("xl/workbook.xml", r#"<workbook><sheets><sheet name="a" r:id="a"/></sheets></workbook>"#.to_owned()),
            ("xl/_rels/workbook.xml.rels", r#"<Relationships><Relationship Id="a" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet" Target="worksheets/sheet1.xml"/></Relationships>"#.to_owned()),
            ("xl/worksheets/sheet1.xml", format!("<worksheet><sheetData>{}</sheetData></worksheet>", rows.concat())),
        ];
        let book =
            zips::zip(parts.map(|(name, xml)| (name.into(), xml.into_bytes())), CompressionMethod::STORE);
        let opened =
            Import::open_files(&[SourceFile::from_bytes("a.xlsx", book)], &Options::default(), |_| {});
        opened.err().map(|error| error.to_string()).unwrap_or_default()
    };
    assert!(!open("C2").contains("damaged"));
    for place in ["A2", "C1", "C1048577", "XFE2", "ZZZZZZZZZ2", "C99999999999"] {
        assert!(open(place).contains("the workbook is damaged"), "{place}: {}", open(place));
    }
}

#[test]
fn containers_are_held_to_their_limits() {
    let footer = [&b"PAR1"[..], &vec![0; 65 << 20], &(65_u32 << 20).to_le_bytes(), b"PAR1"].concat();
    let strings =
        [("[Content_Types].xml".into(), Vec::new()), ("xl/sharedStrings.xml".into(), vec![b' '; 33 << 20])];
    for (bytes, limit) in [
        (footer, "64 MiB a Parquet page"),
        (zips::zip(strings, CompressionMethod::STORE), "32 MiB for a workbook"),
    ] {
        let error = Import::open_files(&[SourceFile::from_bytes("a", bytes)], &Options::default(), |_| {})
            .err()
            .unwrap();
        assert!(error.to_string().contains(limit), "{error}");
    }
}

#[test]
fn a_saved_databallpy_game_has_its_names_pitch_and_events() {
    assert_eq!(
        Import::open(&[container("databallpy")], &Options::default(), |_| {}).unwrap().format(),
        Format::Databallpy
    );
    let imported = Imported::from(&container("databallpy"));
    assert_eq!((imported.faults(), imported.score(), imported.frames.len()), (Vec::new(), [1, 0], 6));
    assert_near(imported.init.field.size_metres(), 104.0, 67.0);
    assert_eq!(imported.moment(imported.frames[4].t), (2, 0.04));
    let seven = imported.player(1, Side::Home, 7);
    assert_near(seven.pos, -10.29, -17.0);
    assert_eq!((seven.id.as_str(), imported.init.teams[0].players[3].name.as_str()), ("P107", "Joël Marrow"));
    assert_eq!(imported.moment(imported.events_of("event.shot")[0].t), (1, 3.5));
}
