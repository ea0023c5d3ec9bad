//! `touchline site`: a static website that plays matches.

mod folder;
mod stream;

use std::collections::VecDeque;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use folder::SiteFolder;
use stream::StreamDraft;
use touchline_client::FeedOptions;
use touchline_model::{Message, Millis, printable};
use touchline_site::{Address, FRONT_PAGE, NO_VIEWER};

use crate::matches::{is_several_matches, matches_among};
use crate::report::{self, Misuse};
use crate::source::{self, SourceFlags};
use crate::{interrupt, viewer_files};

#[derive(clap::Args)]
pub struct Args {
    /// One match each: a file, a folder, -, a URL, or sim:SEED. Files that a provider splits a match into go together
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<String>,

    /// The site's folder. The matches that it already has stay
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,

    /// Where the site will be on the web, which link previews need [default: as last given]
    #[arg(long, value_name = "URL")]
    site_url: Option<Address>,

    /// Seconds of play in a chunk
    #[arg(long, value_name = "SECONDS", default_value_t = 10, value_parser = clap::value_parser!(u8).range(1..=60))]
    chunk_secs: u8,

    #[command(flatten)]
    flags: SourceFlags,
}

pub fn run(args: Args) -> Result<()> {
    if args.output == Path::new("-") {
        bail!(Misuse("a site is many files; give -o a folder".to_owned()));
    }
    let cannot_write = || format!("cannot write a site in {}", args.output.display());
    let app = viewer_files::load()?;
    let site = SiteFolder::open(&args.output, app, args.site_url.clone()).with_context(cannot_write)?;
    interrupt::listen();
    let mut waiting = VecDeque::from(matches_among(&args.sources, &args.flags));
    while let Some(sources) = waiting.pop_front() {
        let was_live = read(&sources, &args, &site, |draft| {
            let (title, link) = site.add(draft).with_context(cannot_write)?;
            // The site is worth finishing even if nobody reads this.
            _ = writeln!(std::io::stdout(), "{link}  {}", printable(&title));
            Ok(())
        });
        if sources.len() > 1 && was_live.as_ref().is_err_and(is_several_matches) {
            sources.into_iter().rev().for_each(|source| waiting.push_front(vec![source]));
        } else if was_live? && interrupt::was_requested() {
            break;
        }
    }
    let index = site.index().with_context(cannot_write)?;
    if !index.has_viewer() {
        report::line(format_args!("warning: the site's matches will not play yet. {NO_VIEWER}"));
    }
    if index.address().is_none() {
        report::line("note: without --site-url, many apps will show no picture for a link to a match");
    }
    let front_page = args.output.join(FRONT_PAGE);
    report::line(format_args!(
        "Wrote {}. Open it through a web server, not as a file.",
        front_page.display()
    ));
    Ok(())
}

/// Hands each match in `sources` to `add`. True if the source was live.
fn read(
    sources: &[String],
    args: &Args,
    site: &SiteFolder,
    mut add: impl FnMut(StreamDraft) -> Result<()>,
) -> Result<bool> {
    let (mut draft, mut was_live) = (None::<StreamDraft>, false);
    let feed = source::open(sources, &args.flags, FeedOptions::default())?.feed;
    let assets = feed.own_assets();
    let warnings = source::drain(feed, |messages, is_live| {
        was_live = is_live;
        for message in &messages {
            if let Message::Init(init) = message
                && draft.as_ref().is_none_or(|draft| !draft.is_of(init))
            {
                draft.take().map(&mut add).transpose()?;
                draft = Some(site.draft(init, Millis::from(args.chunk_secs) * 1000, assets.clone())?);
            } else if let Some(draft) = &mut draft {
                draft.push(message)?;
            }
        }
        Ok(ControlFlow::Continue(()))
    })?;
    report::warnings(&warnings);
    if !was_live && interrupt::was_requested() {
        bail!("interrupted; the site has the matches that were finished");
    }
    add(draft.context("the source ended before its match.init came")?)?;
    Ok(was_live)
}
