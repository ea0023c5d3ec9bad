//! Sportscode's XML, which most video tools exchange. Its times are seconds into a video of the match.

use std::fmt::Write;
use std::str::FromStr;

use touchline_model::{Millis, Timeline};

use super::file::text_of;
use super::xml::{elements, escaped, text};
use super::{Playlist, PlaylistClip, PlaylistError};

/// The label that carries a clip's title, since its code is the row that it goes in.
const TITLE_GROUP: &str = "Title";

/// When each period kicks off in the video. One that is not given follows the one before it as it does in the
/// stream, and the first is at 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct VideoOffsets(Vec<Millis>);

impl FromStr for VideoOffsets {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let offset = |part: &str| {
            let (sign, part) = part.trim().strip_prefix('-').map_or((1.0, part), |rest| (-1.0, rest));
            let mut fields = part.trim().trim_end_matches('s').split(':');
            let secs = fields.try_fold(0.0, |secs, field| Some(secs * 60.0 + field.parse::<f64>().ok()?));
            secs.filter(|secs| (0.0..1e6).contains(secs)).map(|secs| (sign * secs * 1000.0).round() as Millis)
        };
        let offsets: Option<Vec<_>> =
            text.split(',').filter(|_| !text.trim().is_empty()).map(offset).collect();
        let offsets = offsets.filter(|offsets| offsets.is_sorted());
        offsets.map(Self).ok_or("give the time in the video of each kick-off, in order, such as 1:05,62:30.5")
    }
}

impl VideoOffsets {
    /// Whether some of the match's periods have an offset, and others are left to be guessed.
    pub fn leaves_out_periods(&self, timeline: &Timeline) -> bool {
        (1..timeline.periods().len()).contains(&self.0.len())
    }

    /// The start of each period in the stream and in the video.
    fn anchors(&self, timeline: &Timeline) -> Vec<[Millis; 2]> {
        let mut starts: Vec<_> = timeline.periods().iter().map(|period| period.start).collect();
        if starts.is_empty() {
            starts.push(timeline.span().unwrap_or_default().0);
        }
        let mut shift = -starts[0];
        let anchor = |(index, start): (usize, Millis)| {
            shift = self.0.get(index).map_or(shift, |offset| offset - start);
            [start, start + shift]
        };
        starts.into_iter().enumerate().map(anchor).collect()
    }
}

/// Moves a range from one clock of `anchors` to the other. Its middle says which period it is in.
fn convert(anchors: &[[Millis; 2]], clock: usize, (from, to): (Millis, Millis)) -> (Millis, Millis) {
    let anchor = anchors.iter().rfind(|anchor| anchor[clock] <= from.midpoint(to)).unwrap_or(&anchors[0]);
    let shift = anchor[1 - clock] - anchor[clock];
    (from + shift, to + shift)
}

impl Playlist {
    pub fn is_sportscode(bytes: &[u8]) -> bool {
        text_of(bytes).is_ok_and(|text| text.trim_start().starts_with('<'))
    }

    /// The playlist, and how many instances were left out for lying outside the match.
    pub fn from_sportscode(
        bytes: &[u8],
        timeline: &Timeline,
        source: &[String],
        offsets: &VideoOffsets,
    ) -> Result<(Self, usize), PlaylistError> {
        let xml = text_of(bytes)?;
        let unclosed = |at: usize| {
            PlaylistError(format!(
                "the element on line {} is never closed",
                xml[..at].matches('\n').count() + 1
            ))
        };
        let instances = elements(&xml, "instance").map_err(unclosed)?;
        if elements(&xml, "ALL_INSTANCES").map_err(unclosed)?.is_empty() {
            return Err(PlaylistError(
                "it has no ALL_INSTANCES, so it is not a Sportscode timeline".to_owned(),
            ));
        }
        let (anchors, (first, last)) = (offsets.anchors(timeline), timeline.span().unwrap_or_default());
        let mut playlist = Self::default();
        for (number, instance) in (1..).zip(&instances) {
            let time = |name: &str| {
                let secs =
                    text(instance, name).replace(',', ".").parse().ok().filter(|secs: &f64| secs.abs() < 1e9);
                let millis = secs.map(|secs| (secs * 1000.0).round() as Millis);
                millis.ok_or_else(|| PlaylistError(format!("instance {number} has no {name} in seconds")))
            };
            let (start, end) = (time("start")?, time("end")?);
            if end < start {
                return Err(PlaylistError(format!("instance {number} ends before it starts")));
            }
            let (from, to) = convert(&anchors, 1, (start, end));
            let period = timeline.period_at(from.midpoint(to) as f64);
            let (first, last) = period.map_or((first, last), |period| (period.start, period.end));
            // Past a period's end is the interval of the video, and not the next period of the stream.
            let anchor =
                anchors.iter().rfind(|anchor| anchor[1] <= start.midpoint(end)).unwrap_or(&anchors[0]);
            if to <= first || from >= last || period.is_some_and(|period| period.start != anchor[0]) {
                continue;
            }
            let mut clip =
                PlaylistClip::new(timeline, source, (from.max(first), to.min(last)), text(instance, "code"));
            clip.tags.extend(Some(clip.title.clone()).filter(|code| !code.is_empty()));
            for label in elements(instance, "label").unwrap_or_default() {
                match (text(label, "group"), text(label, "text")) {
                    (group, words) if group == TITLE_GROUP => clip.title = words,
                    (group, words) if group.is_empty() => clip.tags.push(words),
                    (group, words) => clip.tags.push(format!("{group}: {words}")),
                }
            }
            playlist.clips.push(clip);
        }
        let outside = instances.len() - playlist.clips.len();
        Ok((playlist, outside))
    }

    /// The clips of one match. Each one's first tag is its code, and the others are its labels.
    pub fn to_sportscode(&self, timeline: &Timeline, source: &[String], offsets: &VideoOffsets) -> String {
        let anchors = offsets.anchors(timeline);
        let mut xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<file>\n  <ALL_INSTANCES>\n".to_owned();
        for (id, clip) in (1..).zip(self.clips.iter().filter(|clip| clip.is_of(timeline, source))) {
            let (start, end) = convert(&anchors, 0, (clip.from, clip.to));
            let [start, end] = [start, end].map(|millis| millis.max(0) as f64 / 1000.0);
            let code = clip.tags.first().unwrap_or(&clip.title);
            _ = writeln!(
                xml,
                "    <instance>\n      <ID>{id}</ID>\n      <start>{start}</start>\n      <end>{end}</end>"
            );
            _ = writeln!(xml, "      <code>{}</code>", escaped(code));
            let labels = clip.tags.iter().skip(1).map(|tag| tag.split_once(": ").unwrap_or(("", tag)));
            for (group, words) in labels.chain((*code != clip.title).then_some((TITLE_GROUP, &*clip.title))) {
                let group = if group.is_empty() {
                    String::new()
                } else {
                    format!("<group>{}</group>", escaped(group))
                };
                _ = writeln!(xml, "      <label>{group}<text>{}</text></label>", escaped(words));
            }
            xml += "    </instance>\n";
        }
        xml + "  </ALL_INSTANCES>\n</file>\n"
    }
}
