//! What a file is, going by how it starts.

use crate::Format;
use crate::delivery::Role;
use crate::formats::{databallpy, event_table, last_row, metrica_csv, metrica_events, own_events, table};
use crate::input::table::Table;
use crate::input::{Input, zip};
use crate::value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Part(Format, Role),
    /// A plain table of events, which can go with any tracking.
    EventTable,
    /// A table that may be of positions, but lacks a column that is known for what it is.
    NearTable,
    /// Such a table whose name says that it follows the ball.
    BallTable,
    /// A table with more columns than the limit.
    TooWide,
    /// Packing that is not read, and what to do about it.
    Sealed(&'static str),
    /// A match stream, or a part of a chunk folder.
    Stream,
    Unknown,
}

/// Keys or tags that a file has all of, in lower case. The first match wins.
#[rustfmt::skip]
const JSON_MARKS: &[(&[&str], Format, Role)] = &[
    (&["\"samples\"", "\"heid\""], Format::HawkEye, Role::Tracking),
    (&["\"samples\"", "\"personid\""], Format::HawkEye, Role::Tracking),
    (&["\"samples\"", "\"details\"", "\"bounds\""], Format::HawkEye, Role::Tracking),
    (&["\"kickofftime\"", "\"matchday\"", "\"stadium\"", "\"pitchlength\""], Format::HawkEye, Role::Metadata),
    (&["\"playerpositions\""], Format::Tracab, Role::Tracking),
    (&["\"framedata\""], Format::Tracab, Role::Tracking),
    (&["\"phase1startframe\""], Format::Tracab, Role::Metadata),
    (&["\"framenum\"", "\"periodelapsedtime\""], Format::Pff, Role::Tracking),
    (&["\"hometeamstartleft\"", "\"hometeam\"", "\"fps\""], Format::Pff, Role::Metadata),
    (&["\"hometeamkit\"", "\"hometeam\""], Format::Pff, Role::Metadata),
    (&["\"shirtnumber\"", "\"positiongrouptype\"", "\"started\""], Format::Pff, Role::Rosters),
    (&["\"pitch_side\"", "\"person_name\""], Format::Respovision, Role::Tracking),
    (&["\"frame_id\"", "\"teams\"", "\"players\"", "\"landmarks\""], Format::Cdf, Role::Skeletons),
    (&["\"frame_id\"", "\"timestamp\"", "\"teams\"", "\"home\"", "\"players\""], Format::Cdf, Role::Tracking),
    (&["\"teams\"", "\"is_starter\"", "\"jersey_number\""], Format::Cdf, Role::Metadata),
    (&["\"match_time\"", "\"phase\"", "\"home_team\""], Format::Signality, Role::Tracking),
    (&["\"team_home_name\"", "\"team_home_players\""], Format::Signality, Role::Metadata),
    (&["\"pitch_size\"", "\"activity\""], Format::Signality, Role::Venue),
    (&["\"tracking_data_frame_rate\""], Format::Databallpy, Role::Metadata),
    (&["\"event_uuid\"", "\"freeze_frame\""], Format::StatsBomb, Role::FreezeFrames),
    (&["\"gameclock\"", "\"homeplayers\""], Format::SecondSpectrum, Role::Tracking),
    (&["\"homeplayers\"", "\"awayplayers\"", "\"name\"", "\"number\""], Format::SecondSpectrum, Role::Metadata),
    (&["\"pitchlength\"", "\"fps\""], Format::SecondSpectrum, Role::Metadata),
    (&["\"pitchlength\"", "\"jerseynumber\""], Format::SecondSpectrum, Role::Metadata),
    (&["\"frame\"", "\"player_data\"", "\"joints\""], Format::SkillCorner, Role::Skeletons),
    (&["\"frame\"", "\"player_data\""], Format::SkillCorner, Role::Tracking),
    (&["\"frame\"", "\"possession\"", "\"data\""], Format::SkillCorner, Role::Tracking),
    (&["\"trackable_object\"", "\"team_id\"", "\"last_name\""], Format::SkillCorner, Role::Metadata),
    (&["\"home_team\"", "\"pitch_length\""], Format::SkillCorner, Role::Metadata),
    (&["\"matchinfo\"", "\"contestant\""], Format::StatsPerform, Role::Metadata),
    (&["\"possession_team\"", "\"timestamp\"", "\"type\""], Format::StatsBomb, Role::Events),
    (&["\"team_id\"", "\"lineup\"", "\"jersey_number\""], Format::StatsBomb, Role::Rosters),
    (&["\"data\"", "\"subtypes\"", "\"frame\""], Format::Metrica, Role::Events),
];

#[rustfmt::skip]
const XML_MARKS: &[(&[&str], Format, Role)] = &[
    (&["<frameset"], Format::Sportec, Role::Tracking),
    (&["<matchinformation"], Format::Sportec, Role::Metadata),
    (&["<event ", "eventtime=", "putdatarequest"], Format::Sportec, Role::Events),
    (&["<game ", "home_team_id=", "type_id="], Format::Opta, Role::Events),
    (&["<soccerdocument", "<teamdata"], Format::Opta, Role::Metadata),
    (&["istartframe"], Format::Tracab, Role::Metadata),
    (&["<phase1startframe"], Format::Tracab, Role::Metadata),
    (&["globalconfig"], Format::Epts, Role::Metadata),
    (&["<kickofftime", "<matchday", "<stadium", "<pitch>"], Format::HawkEye, Role::Metadata),
    (&["<matchinfo", "<contestant"], Format::StatsPerform, Role::Metadata),
];

pub fn identify(input: &Input) -> Kind {
    if let Some(advice) = sealed(input) {
        return Kind::Sealed(advice);
    }
    let head = input.head.trim_start().to_ascii_lowercase();
    let marked = |marks: &[(&[&str], Format, Role)]| {
        let found = marks.iter().find(|(needles, ..)| needles.iter().all(|needle| head.contains(needle)));
        found.map(|&(_, format, role)| Kind::Part(format, role))
    };
    let is_stream = head.starts_with("#extm3u")
        || ["\"match.init\"", "\"type\":\"state\"", "\"type\": \"state\""]
            .iter()
            .any(|mark| head.contains(mark));
    if is_stream {
        return Kind::Stream;
    }
    let kind = if head.starts_with('<') {
        marked(XML_MARKS)
    } else {
        marked(JSON_MARKS).or_else(|| delimited(input)).or_else(|| frame_lines(input))
    };
    kind.unwrap_or_else(|| if Table::is_too_wide(input) { Kind::TooWide } else { Kind::Unknown })
}

fn sealed(input: &Input) -> Option<&'static str> {
    let starts = |magic: &str| input.head.starts_with(magic);
    let is_zip = input.head.as_bytes().starts_with(zip::MAGIC);
    let is_office =
        is_zip && ["xl/", "[Content_Types]", "mimetype"].iter().any(|part| input.head.contains(part));
    // The second is how old Excel files start, read as Windows-1252.
    Some(if is_office || starts("ÐÏ\x11à") {
        "it is an office document but not an xlsx workbook; save it as CSV or xlsx"
    } else if is_zip {
        "it is a zip inside other packing; unpack the outer one first"
    } else if starts("PAR1") {
        "it is a Parquet file inside gzip or bzip2; unpack it first"
    } else if starts("7z¼¯") || starts("Rar!\x1a") || input.head.contains("\0ustar") {
        "it is a tar, 7z or RAR archive; unpack it first"
    } else {
        return None;
    })
}

fn delimited(input: &Input) -> Option<Kind> {
    Some(if metrica_events::find_table(input).is_some() {
        Kind::Part(Format::Metrica, Role::Events)
    } else if metrica_csv::find_table(input).is_some() {
        Kind::Part(Format::Metrica, Role::Tracking)
    } else if last_row::find_table(input).is_some() {
        Kind::Part(Format::LastRow, Role::Tracking)
    } else if databallpy::find_players(input).is_some() {
        Kind::Part(Format::Databallpy, Role::Rosters)
    } else if databallpy::find_events(input).is_some() {
        Kind::Part(Format::Databallpy, Role::Events)
    } else if own_events::find_table(input).is_some() || event_table::find_table(input).is_some() {
        Kind::EventTable
    } else if table::find_corners(input).is_some() {
        Kind::Part(Format::Table, Role::Metadata)
    } else if table::is_complete(input, &[]) {
        Kind::Part(Format::Table, Role::Tracking)
    } else {
        table::find_table(input, &[]).map(|_| Kind::NearTable)?
    })
}

/// The formats that are a frame a line with no header. Most lines decide, as some may be damaged.
fn frame_lines(input: &Input) -> Option<Kind> {
    let lines: Vec<_> =
        input.head_lines().map(|(_, line)| line.trim()).filter(|line| !line.is_empty()).take(40).collect();
    let count = |format| lines.iter().filter(|line| line_format(line) == Some(format)).count();
    let format = [Format::Epts, Format::StatsPerform, Format::Tracab]
        .into_iter()
        .max_by_key(|&format| count(format))?;
    (count(format) * 3 > lines.len()).then_some(Kind::Part(format, Role::Tracking))
}

fn line_format(line: &str) -> Option<Format> {
    let (stamp, rest) = line.split_once(':')?;
    if let Some((epoch, clock)) = stamp.split_once(';') {
        return (value::whole(epoch).is_ok() && value::fields::<3>(clock).is_ok())
            .then_some(Format::StatsPerform);
    }
    value::whole(stamp).ok()?;
    let lower = rest.to_ascii_lowercase();
    if lower.contains(",alive") || lower.contains(",dead") {
        return Some(Format::Tracab);
    }
    let mut values = rest.split([':', ';', ',']);
    (rest.contains([',', ';']) && values.all(|text| value::optional(text).is_ok())).then_some(Format::Epts)
}
