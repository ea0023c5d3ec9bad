//! A site as files, for a host that only hands them out.

use crate::pages::GENERATORS;
use crate::{Mode, Page, Pictures, Site, Summary, card};

pub const FRONT_PAGE: &str = "index.html";
/// Those of [`Site::fixed_files`].
pub const FIXED_PAGES: [&str; 2] = ["watch/index.html", "404.html"];
/// Beside a match's page.
pub const CARD: &str = "card.png";

#[non_exhaustive]
pub struct File {
    /// From the site's root, with `/` between folders.
    pub path: String,
    pub bytes: Vec<u8>,
}

impl File {
    pub fn card(summary: &Summary, pictures: &Pictures) -> Self {
        Self { path: card_path(summary), bytes: card(summary, pictures) }
    }

    fn page(path: impl Into<String>, page: Page) -> Self {
        Self { path: path.into(), bytes: page.html.into_bytes() }
    }
}

/// Whether Touchline wrote this page, and so may replace it.
pub fn is_our_page(html: &[u8]) -> bool {
    GENERATORS.iter().any(|mark| html.windows(mark.len()).any(|window| window == mark.as_bytes()))
}

impl Site<'_> {
    pub fn front_file(&self, matches: &[Summary]) -> File {
        File::page(FRONT_PAGE, self.front_page(matches))
    }

    /// The pages that are the same whatever the matches are.
    pub fn fixed_files(&self) -> [File; 2] {
        // A host shows this page at any depth, so its links cannot be relative.
        let root = self.address.map_or("/", |address| address.path());
        let [watch, missing] = FIXED_PAGES;
        [File::page(watch, self.watch_page("../")), File::page(missing, self.missing_page(root))]
    }

    pub fn match_files(&self, summary: &Summary) -> [File; 2] {
        [Mode::Live, Mode::Replay].map(|mode| {
            let path = format!("{}/{}/index.html", mode.folder(), summary.key);
            File::page(path, self.match_page(summary, mode, "../../"))
        })
    }
}

pub(crate) fn card_path(summary: &Summary) -> String {
    format!("{}/{}/{CARD}", Mode::Live.folder(), summary.key)
}
