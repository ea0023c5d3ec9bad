//! `touchline find like`. Only the best so far outlive their match.

use anyhow::{Context, Result, ensure};
use touchline_analysis::{Situation, match_name, situation_html};

use super::results::{Found, Results};
use super::{Args, Filters};
use crate::matches::{each_match, lasting};
use crate::report::Misuse;

const USUAL_COUNT: u32 = 10;

pub(super) fn find(args: &Args, filters: &mut Filters, results: &mut Results) -> Result<Result<()>> {
    let at = args.at.ok_or_else(|| Misuse("say which situation, such as --at 67:30".to_owned()))?;
    ensure!(
        args.player.is_none() && args.zone.is_none() && args.outcome.is_none() && args.set.is_empty(),
        Misuse("`find like` takes --team, --from and --to, and no other filter".to_owned())
    );
    let count = args.limit.unwrap_or(USUAL_COUNT) as usize;
    let (mut asked, mut best) = (None, Vec::<Found>::new());
    let all_read = each_match(&args.source, |timeline, sources, is_only| {
        // The first match may come again, as one of a folder's.
        let identity = (timeline.init().match_id.clone(), timeline.frame_count(), timeline.events().len());
        let (sources, is_first) = (lasting(sources, &args.source.flags)?, asked.is_none());
        let (situation, first) = match &mut asked {
            Some(asked) => &*asked,
            None => {
                let situation = Situation::at(timeline, at.resolve(timeline)?).with_context(|| {
                    format!("the ball or the players are not tracked at {at} in {}", match_name(timeline))
                })?;
                results.set_heading(situation_html(
                    timeline,
                    &situation,
                    "The situation that was asked about",
                ));
                &*asked.insert((situation, identity.clone()))
            }
        };
        if !is_first && *first == identity && Situation::at(timeline, situation.t).as_ref() == Some(situation)
        {
            return Ok(());
        }
        let Some(query) = filters.query(args, timeline, is_only)? else { return Ok(()) };
        let found = situation.find_like(timeline, count, |t, side| {
            query.admits_time_and_side(t, side) && !(is_first && situation.is_same_play(t))
        });
        let wants_pictures = results.wants_pictures();
        best.extend(
            found.iter().map(|likeness| Found::of_likeness(timeline, &sources, likeness, wants_pictures)),
        );
        best.sort_by(|a, b| a.distance().total_cmp(&b.distance()));
        best.truncate(count);
        if is_only { results.add(std::mem::take(&mut best), Some((timeline, true))) } else { Ok(()) }
    })?;
    if !best.is_empty() {
        results.add(best, None)?;
    }
    Ok(all_read)
}
