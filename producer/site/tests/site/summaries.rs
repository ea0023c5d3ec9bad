use touchline_model::{EventKind, Message, ShootoutScore, State, testing};
use touchline_site::{Host, Index, Mode, Scorekeeper, Site, Summary};

use crate::{MINUTE, event, first_half, frame, goal, live, summary_of};

/// The words of a match's poster.
fn poster(summary: &Summary) -> String {
    let html = Site::new(Host::Folder, None, None).match_page(summary, Mode::Live, "").html;
    let body = html.split("poster-middle").nth(1).unwrap();
    let words = body.split('<').filter_map(|part| Some(part.split_once('>')?.1));
    words.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_shows(more: Vec<Message>, is_live: bool, words: &str) {
    let poster = poster(&summary_of(testing::init(), [first_half(), more].concat(), is_live));
    assert!(poster.contains(words), "{poster}");
}

#[test]
fn the_state_follows_the_match() {
    let half_time = event(45 * MINUTE, EventKind::PeriodEnd { period: 1 });
    let end = event(200 * MINUTE, EventKind::MatchEnd);
    assert_shows(vec![], true, "Home 9 11' 31' Live 41' 2 – 1 Away Away 7 21'");
    let taken_back = [(30, 2), (31, 1)]
        .map(|(minute, home)| event(minute * MINUTE, EventKind::ScoreChange { home, away: 1 }));
    assert_shows(taken_back.into(), true, "Home 9 11' Live 41' 1 – 1");
    assert_shows(vec![], false, "Replay 2 – 1");
    assert_shows(vec![half_time.clone()], true, "Live Half time");
    assert_shows(vec![half_time, frame(60 * MINUTE, 2), frame(62 * MINUTE, 2)], true, "Live 48'");
    assert_shows(vec![end.clone()], true, "Full time 2 – 1");
    let decided = EventKind::ShootoutEnd { winner: "A".into(), score: ShootoutScore { home: 3, away: 4 } };
    let extra_time = vec![frame(150 * MINUTE, 4), event(199 * MINUTE, decided), end];
    assert_shows(extra_time, false, "After extra time 2 – 1 3–4 on penalties");
    assert!(poster(&summary_of(testing::init(), vec![], true)).contains("Live Starting soon v"));
}

#[test]
fn a_scorekeeper_agrees_with_the_whole_timeline() {
    for has_clock in [true, false] {
        let mut play = Vec::new();
        for t in (0..3 * MINUTE).step_by(200) {
            let (period, secs) = (1 + u8::from(t > MINUTE), (t + 3_990_400) / 1000);
            let clock_display = has_clock.then(|| format!("{}:{:02}", secs / 60, secs % 60));
            play.push(State { period: Some(period), clock_display, ..testing::jogging_frame(t) }.into());
            play.extend([29_400, 29_600, 120_400].contains(&t).then(|| goal(t, "H9")));
        }
        let mut keeper = Scorekeeper::new("cup", &testing::init());
        let (published, rest) = play.split_at(400);
        published.iter().for_each(|message| keeper.push(message));
        assert_eq!(keeper.summary(), Some(summary_of(testing::init(), published.to_vec(), true)));
        rest.iter().for_each(|message| keeper.push(message));
        keeper.stop();
        assert_eq!(keeper.summary(), Some(summary_of(testing::init(), play, false)));
    }
}

#[test]
fn an_index_from_a_later_release_or_with_a_path_for_a_key_is_refused() {
    assert!(Index::parse(br#"{"touchline_site":2}"#).unwrap_err().to_string().contains("later release"));
    let mut index = Index::default();
    index.put(live());
    assert_eq!(Index::parse(&index.to_json()).unwrap(), index);
    index.put(live().with_key("../elsewhere"));
    assert!(Index::parse(&index.to_json()).unwrap_err().to_string().contains("cannot be a folder"));
}
