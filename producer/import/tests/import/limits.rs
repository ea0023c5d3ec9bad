//! Files that would exhaust time or memory are refused by the limit's name.

use std::io::Write;

use rawzip::CompressionMethod;

use super::*;

const HEADER: &str = "time,team,player,x,y\n0,home,1,-40,-20\n0,away,1,40,20\n";

#[track_caller]
fn assert_over(folder: TempDir, limit: &str) {
    assert_refused(folder.path(), &Options::default(), &format!("over the limit of {limit}"));
}

/// A fixture with one file changed.
fn edited(name: &str, file: &str, edit: impl Fn(String) -> String) -> TempDir {
    resaved(name, |own, text| if own == file { edit(text) } else { text })
}

fn gzip(text: &str) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    packer.write_all(text.as_bytes()).unwrap();
    packer.finish().unwrap()
}

#[test]
fn a_bomb_is_stopped_by_how_far_it_has_grown() {
    let start = gzip(&(HEADER.to_owned() + &"0,home,1,-40,-20\n".repeat(30)));
    let bomb = [start, gzip(&"0".repeat(1 << 20)).repeat(200)].concat();
    assert_over(folder_with("positions.csv.gz", &bomb), "unpacking to 250 times its size");
    let zipped = zips::zip([("positions.csv.gz".into(), bomb)], CompressionMethod::DEFLATE);
    assert_over(folder_with("match.zip", zipped), "unpacking to 250 times its size");
}

#[test]
fn documents_are_limited_in_depth_size_and_values() {
    let xml = |inner: &str| {
        edited("tracab_dat", "meta.xml", |text| text.replace("</match>", &format!("{inner}</match>")))
    };
    let json = |inner: &str| {
        edited("tracab_json", "meta.json", |text| {
            text.replacen("\"Phase1EndFrame", &format!("\"a\":{inner},\"Phase1EndFrame"), 1)
        })
    };
    assert_over(xml(&"<a>".repeat(200)), "128 levels of nesting");
    assert_over(json(&"[".repeat(200)), "128 levels of nesting");
    assert_over(xml(&"<a/>".repeat(1_000_000)), "1 million values");
    assert_over(json(&format!("[{}0]", "0,".repeat(1_000_000))), "1 million values");
    assert_over(xml(&" ".repeat(32 << 20)), "32 MiB for metadata and events");
    assert_over(edited("statsbomb", "events.json", |text| text + &" ".repeat(32 << 20)), "32 MiB");
}

#[test]
fn xml_entities_are_refused_and_never_expanded() {
    let laughs = r#"<!DOCTYPE a [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;">]>"#;
    assert_over(edited("tracab_dat", "meta.xml", |text| laughs.to_owned() + &text), "no XML entity");
}

#[test]
fn event_files_are_limited_in_events() {
    let repeat_last =
        |text: String| text.clone() + &format!("{}\n", text.lines().last().unwrap()).repeat(20_000);
    assert_over(edited("metrica_csv", "events.csv", repeat_last), "20,000 events");
    let more = "<Event/>".repeat(20_000) + "</PutDataRequest>";
    assert_over(
        edited("sportec", "events.xml", |text| text.replace("</PutDataRequest>", &more)),
        "20,000 events",
    );
}

#[test]
fn tables_are_limited_in_lines_times_and_people() {
    let table = |rows: String| folder_with("positions.csv", HEADER.replace("time", "seconds") + &rows);
    assert_over(table("\n".repeat(1_000_001)), "1 million empty or damaged lines in a row");
    assert_over(table("0,home,1,1,1\n".repeat(1_000_000)), "1 million positions in 16 seconds");
    assert_over(
        table((0..40_000).map(|step| format!("{},home,1,1,1\n", step * 20)).collect()),
        "times spread over 7 days",
    );
    assert_over(table((0..300).map(|player| format!("0,home,p{player},1,1\n")).collect()), "256 people");
    let titles: String = (0..1000).map(|player| format!(",p{player}_x,p{player}_y")).collect();
    assert_over(folder_with("wide.csv", format!("time{titles}\n0{}\n", ",1".repeat(2000))), "2,000 columns");
}

#[test]
fn a_zip_is_limited_in_files() {
    let files = (0..1001).map(|number| (format!("{number}.txt"), Vec::new()));
    assert_over(folder_with("season.zip", zips::zip(files, CompressionMethod::STORE)), "1,000 files");
}

#[test]
fn an_endless_name_is_cut_so_that_the_stream_conforms() {
    let folder = edited("tracab_dat", "meta.xml", |text| text.replace("Fjällby", &"ä".repeat(1 << 20)));
    assert_eq!(Imported::from(folder.path()).init.teams[0].name, "ä".repeat(100));
}
