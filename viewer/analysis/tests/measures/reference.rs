//! Values that independent tools give for a passage of real tracking.

use std::fs::File;
use std::path::PathBuf;

use glam::Vec2;
use touchline_analysis::{Filter, MomentReport, Passage, Report, Settings};
use touchline_model::Timeline;

use crate::assert_near;

/// Frame 3001, at 25 Hz.
const MOMENT: i64 = 120_000;

fn passage() -> Timeline {
    let folder = PathBuf::from(std::env::var_os("TOUCHLINE_SAMPLES").expect("TOUCHLINE_SAMPLES is set"));
    Timeline::read(File::open(folder.join("streams/real-6min.ndjson.gz")).unwrap()).unwrap()
}

#[test]
#[cfg_attr(not(samples), ignore = "needs TOUCHLINE_SAMPLES")]
fn a_real_moment_has_the_published_shape_and_control() {
    let timeline = passage();
    let at = |place| MomentReport::at(&timeline, MOMENT, place, &Settings::default()).unwrap();
    let teams = at(None).teams;
    let shapes = [[33.66, 35.24, 768.7, 27.28, -2.61, 13.97], [32.17, 27.53, 532.8, 30.79, -2.23, 11.68]];
    for (team, wanted) in teams.iter().zip(shapes) {
        let [x, y] = team.centroid.unwrap().map(Some);
        for (found, wanted) in
            [team.length, team.width, team.hull_area, x, y, team.stretch].into_iter().zip(wanted)
        {
            assert_near(found.unwrap(), wanted, if wanted > 100.0 { 0.06 } else { 0.011 });
        }
    }
    assert_eq!(teams[1].offside_x, Some(41.42));
    assert_near(teams[0].voronoi_share.unwrap(), 0.819, 0.001);

    let places = [(0.0, 0.0), (20.0, 0.0), (30.0, -15.0), (35.0, 10.0), (45.0, 0.0), (10.0, 25.0)];
    for (place, wanted) in places.into_iter().zip([0.782, 0.645, 0.225, 0.228, 0.431, 0.897]) {
        assert_near(at(Some(Vec2::from(place))).control.unwrap(), wanted, 0.01);
    }
}

#[test]
#[cfg_attr(not(samples), ignore = "needs TOUCHLINE_SAMPLES")]
fn real_outfield_players_cover_the_known_distance_per_minute() {
    let timeline = passage();
    for (live_only, wanted) in [(false, 127.0), (true, 156.0)] {
        let filter = Filter { live_only, ..Filter::default() };
        let report = Report::of(&timeline, &Passage::whole(&timeline), filter, &Settings::default());
        let outfield = report.players.iter().filter(|player| player.number != 1);
        assert_near(
            outfield.map(|player| player.totals.distance / player.minutes).sum::<f64>() / 20.0,
            wanted,
            1.5,
        );
    }
}
