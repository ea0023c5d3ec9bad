//! Where `find` puts what it finds, and in what form.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use touchline_analysis::{
    Likeness, Moment, MomentKind, Playlist, PlaylistClip, Situation, VideoOffsets, gallery_html,
    is_reconstruction, match_name, situation_html, spreadsheet_text, team_name,
};
use touchline_files::Draft;
use touchline_model::{Millis, PersonIx, Side, Timeline, printable};

use super::Args;
use crate::matches::is_list_of_moments;
use crate::output::{cannot_write, extension_of, refuse_input};
use crate::report::{self, Misuse};

#[rustfmt::skip]
const COLUMNS: [&str; 19] = [
    "kind", "match_id", "t", "from", "to", "team", "players", "title", "period", "clock", "x", "y", "end_x", "end_y",
    "outcome", "xg", "distance", "estimated", "source",
];

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Text,
    Lines,
    Csv,
    Playlist,
    Sportscode,
    Page,
}

/// One result, with nothing in it that needs its match.
pub struct Found {
    line: Line,
    team: String,
    match_name: String,
    clip: PlaylistClip,
    picture: Option<String>,
}

/// Places are turned so that the team attacks +x.
#[derive(Default, Serialize)]
struct Line {
    kind: String,
    match_id: String,
    t: Millis,
    from: Millis,
    to: Millis,
    team: String,
    players: Vec<String>,
    title: String,
    period: Option<u8>,
    clock: String,
    x: Option<f64>,
    y: Option<f64>,
    end_x: Option<f64>,
    end_y: Option<f64>,
    outcome: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    xg: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    distance: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mirrored: Option<bool>,
    estimated: bool,
    source: Vec<String>,
}

impl Found {
    pub fn of_moment(timeline: &Timeline, sources: &[String], moment: &Moment, wants_picture: bool) -> Self {
        let clip = PlaylistClip::of_moment(timeline, sources, moment);
        let mut found = Self::new(timeline, clip, moment.t, moment.side, &moment.players, wants_picture);
        let line = &mut found.line;
        [line.x, line.y, line.end_x, line.end_y] =
            [(moment.place, 0), (moment.place, 1), (moment.end, 0), (moment.end, 1)]
                .map(|(place, axis)| place.map(|place| rounded(place[axis], 10.0)));
        (line.kind, line.outcome) = (moment.kind.to_string(), moment.ending.map(|ending| ending.name()));
        (line.xg, line.estimated) = (moment.xg.map(|xg| rounded(xg, 1000.0)), moment.is_estimated);
        found
    }

    pub fn of_likeness(
        timeline: &Timeline,
        sources: &[String],
        likeness: &Likeness,
        wants_picture: bool,
    ) -> Self {
        let (clip, like) = (PlaylistClip::of_likeness(timeline, sources, likeness), &likeness.situation);
        let mut found = Self::new(timeline, clip, like.t, like.side, like.nearest.as_slice(), wants_picture);
        let line = &mut found.line;
        [line.x, line.y] = like.ball.0.to_array().map(|metres| Some(rounded(metres, 10.0)));
        (line.distance, line.mirrored) =
            (Some(rounded(likeness.distance, 100.0)), Some(likeness.is_mirrored));
        (line.kind, line.estimated) = ("like".to_owned(), is_reconstruction(timeline));
        found
    }

    fn new(
        timeline: &Timeline,
        clip: PlaylistClip,
        t: Millis,
        side: Side,
        players: &[PersonIx],
        wants_picture: bool,
    ) -> Self {
        let clock = timeline.clock_at(t as f64);
        let line = Line {
            match_id: clip.match_id.clone(),
            t,
            from: clip.from,
            to: clip.to,
            team: timeline.init().team(side).id.to_string(),
            players: players.iter().map(|&ix| timeline.person(ix).player.id.to_string()).collect(),
            title: clip.title.clone(),
            period: clock.period,
            clock: clock.to_string(),
            source: clip.source.clone(),
            ..Line::default()
        };
        let situation = wants_picture.then(|| Situation::seen_by(timeline, t, side)).flatten();
        Self {
            picture: situation.map(|situation| situation_html(timeline, &situation, &line.title)),
            team: printable(team_name(timeline, side)).into_owned(),
            match_name: match_name(timeline),
            line,
            clip,
        }
    }

    pub fn distance(&self) -> f64 {
        self.line.distance.unwrap_or_default()
    }

    fn cells(&self) -> Result<[String; COLUMNS.len()]> {
        let fields = serde_json::to_value(&self.line)?;
        Ok(COLUMNS.map(|column| match &fields[column] {
            serde_json::Value::Null => String::new(),
            serde_json::Value::String(text) => spreadsheet_text(text),
            serde_json::Value::Array(words) => {
                spreadsheet_text(&Vec::from_iter(words.iter().filter_map(|word| word.as_str())).join(" "))
            }
            other => other.to_string(),
        }))
    }
}

fn rounded(value: f32, steps: f64) -> f64 {
    (f64::from(value) * steps).round() / steps + 0.0
}

/// Lines go out match by match. A playlist or a page is written at the end.
pub struct Results {
    form: Form,
    file: Option<(PathBuf, Draft)>,
    offsets: VideoOffsets,
    playlist: Playlist,
    pictures: Vec<String>,
    count: usize,
}

impl Results {
    pub fn open(args: &Args) -> Result<Self> {
        let path = args.output.as_deref().filter(|path| *path != Path::new("-"));
        let form = match path.map(extension_of).as_deref() {
            _ if args.json => Form::Lines,
            _ if args.csv => Form::Csv,
            None | Some("txt") => Form::Text,
            Some("ndjson" | "jsonl") => Form::Lines,
            Some("csv") => Form::Csv,
            Some("json") => Form::Playlist,
            Some("xml") => Form::Sportscode,
            Some("html" | "htm") => Form::Page,
            Some(_) => bail!(Misuse(
                "end the output's name with .json for a playlist, .xml for Sportscode, .html, .csv, .ndjson or .txt; \
                 `touchline clip --playlist` makes the video"
                    .to_owned()
            )),
        };
        let has_use_for_offsets = args.video_offset.is_none() || form == Form::Sportscode;
        ensure!(has_use_for_offsets, Misuse("--video-offset is for -o FILE.xml".to_owned()));
        let create = |path: &Path| {
            // A playlist or a list of results may be kept in the folder that was searched.
            let files =
                Vec::from_iter(args.source.sources.iter().filter(|it| !Path::new(it).is_dir()).cloned());
            refuse_input(
                path,
                if matches!(form, Form::Playlist | Form::Page) && !is_other_json(path)
                    || is_list_of_moments(path)
                {
                    &files
                } else {
                    &args.source.sources
                },
            )?;
            anyhow::Ok((path.to_owned(), Draft::create(path).with_context(|| cannot_write(path))?))
        };
        let mut playlist = Playlist::default();
        playlist.title = match MomentKind::named(&args.kind) {
            kind if kind.name() == "like" => "Similar situations".to_owned(),
            kind if kind.name() == "all" => "Every moment".to_owned(),
            kind => kind.plural(),
        };
        let (file, offsets) = (path.map(create).transpose()?, args.video_offset.clone().unwrap_or_default());
        Ok(Self { form, file, offsets, playlist, pictures: Vec::new(), count: 0 })
    }

    pub fn wants_pictures(&self) -> bool {
        self.form == Form::Page
    }

    pub fn set_heading(&mut self, picture: String) {
        self.pictures.push(picture);
    }

    /// `within` is their match if they have one, and whether it is the only one.
    pub fn add(&mut self, found: Vec<Found>, within: Option<(&Timeline, bool)>) -> Result<()> {
        let only = within.filter(|&(_, is_only)| is_only).map(|(timeline, _)| timeline);
        let (mut bytes, is_first) = (Vec::new(), self.count == 0);
        self.count += found.len();
        match self.form {
            Form::Text => {
                let width = found.iter().map(|one| one.team.chars().count()).max().unwrap_or(0);
                for Found { line, team, match_name, .. } in &found {
                    let (mark, title) = (if line.estimated { "~" } else { " " }, printable(&line.title));
                    let place = if only.is_some() { String::new() } else { format!("{match_name}  ") };
                    writeln!(bytes, "{place}{:>8}{mark} {team:width$}  {title}", line.clock)?;
                }
            }
            Form::Lines => found
                .iter()
                .try_for_each(|one| anyhow::Ok(writeln!(bytes, "{}", serde_json::to_string(&one.line)?)?))?,
            Form::Csv if found.is_empty() => {}
            Form::Csv => {
                let mut writer = csv::Writer::from_writer(&mut bytes);
                is_first.then(|| writer.write_record(COLUMNS)).transpose()?;
                found.iter().try_for_each(|one| anyhow::Ok(writer.write_record(one.cells()?)?))?;
                writer.flush()?;
            }
            Form::Playlist => self.playlist.clips.extend(found.into_iter().map(|one| one.clip)),
            Form::Page => self.pictures.extend(found.into_iter().filter_map(|one| one.picture)),
            Form::Sportscode => {
                let misuse = || Misuse("Sportscode XML goes with one video, so name one match".to_owned());
                let timeline = only.ok_or_else(misuse)?;
                warn_of_offsets(&self.offsets, timeline);
                self.playlist.clips = found.into_iter().map(|one| one.clip).collect();
                bytes = self.playlist.to_sportscode(timeline, &[], &self.offsets).into_bytes();
            }
        }
        self.write(&bytes)
    }

    pub fn finish(mut self) -> Result<()> {
        let path = self.file.as_ref().map(|(path, _)| std::path::absolute(path)).transpose()?;
        let rest = match self.form {
            Form::Playlist => {
                self.playlist.to_json(path.as_deref().and_then(Path::parent).unwrap_or(Path::new("")))
            }
            Form::Page => {
                gallery_html(&self.playlist.title, &Vec::from_iter(self.pictures.iter().map(String::as_str)))
                    .into_bytes()
            }
            Form::Csv if self.count == 0 => (COLUMNS.join(",") + "\n").into_bytes(),
            _ => Vec::new(),
        };
        self.write(&rest)?;
        if self.form == Form::Text || self.file.is_some() {
            report::line(format_args!("{}: {} found", self.playlist.title, self.count));
        }
        self.file.map_or(Ok(()), |(path, draft)| draft.commit().with_context(|| cannot_write(&path)))
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        match &mut self.file {
            Some((path, draft)) => draft.write_all(bytes).with_context(|| cannot_write(path)),
            None => Ok(std::io::stdout().write_all(bytes)?),
        }
    }
}

/// Whether a JSON file is there that is no playlist, and so may be a provider's.
fn is_other_json(path: &Path) -> bool {
    extension_of(path) == "json"
        && std::fs::read(path).is_ok_and(|old| Playlist::from_json(&old, Path::new("")).is_err())
}

pub fn warn_of_offsets(offsets: &VideoOffsets, timeline: &Timeline) {
    if offsets.leaves_out_periods(timeline) {
        report::line(
            "warning: --video-offset leaves out a period, so the video is taken to have no interval before it",
        );
    }
}
