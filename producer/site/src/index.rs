//! What a static site holds, so that a later run can add to it.

use serde::{Deserialize, Serialize};
use touchline_model::Branding;

use crate::app::is_plain_name;
use crate::{Address, App, Host, Manifest, Site, Summary};

/// The file's name, at the site's root.
pub const INDEX: &str = "site.json";
const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Index {
    touchline_site: u32,
    address: Option<Address>,
    viewer: Option<Manifest>,
    /// The name on the pages, in place of ours.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    channel: Option<String>,
    /// Oldest first.
    matches: Vec<Summary>,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum IndexError {
    #[error("it is damaged, or another program's: {0}")]
    Unreadable(#[from] serde_json::Error),
    #[error("it is version {0}, and this Touchline knows version {VERSION}; use a later release")]
    TooNew(u32),
    #[error("it names a match {0:?}, which cannot be a folder")]
    BadKey(String),
    #[error("it names a picture {0:?}, which is not one of a branding's")]
    BadPicture(String),
}

impl Default for Index {
    fn default() -> Self {
        Self { touchline_site: VERSION, address: None, viewer: None, channel: None, matches: Vec::new() }
    }
}

impl Index {
    pub fn parse(json: &[u8]) -> Result<Self, IndexError> {
        #[derive(Deserialize)]
        struct Versioned {
            touchline_site: u32,
        }
        let Versioned { touchline_site } = serde_json::from_slice(json)?;
        if touchline_site > VERSION {
            return Err(IndexError::TooNew(touchline_site));
        }
        let index: Self = serde_json::from_slice(json)?;
        let is_stray = |uri: &&str| !Branding::is_kept_picture(uri);
        if let Some(uri) = index.matches.iter().flat_map(Summary::pictures).find(is_stray) {
            return Err(IndexError::BadPicture(uri.to_owned()));
        }
        match index.matches.iter().find(|summary| !is_plain_name(&summary.key)) {
            Some(summary) => Err(IndexError::BadKey(summary.key.clone())),
            None => Ok(index),
        }
    }

    pub fn to_json(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("an index is plain data")
    }

    /// Takes this run's viewer and address. Where it has none, the site keeps the one that it had.
    pub fn adopt(&mut self, app: &App, address: Option<&Address>) {
        self.viewer = app.manifest().cloned().or(self.viewer.take());
        self.address = address.cloned().or(self.address.take());
    }

    /// With `None`, the site keeps the name that it had.
    pub fn name_channel(&mut self, name: Option<&str>) {
        self.channel = name.map(str::to_owned).or(self.channel.take());
    }

    pub fn channel(&self) -> Option<&str> {
        self.channel.as_deref()
    }

    pub fn has_viewer(&self) -> bool {
        self.viewer.is_some()
    }

    pub fn address(&self) -> Option<&Address> {
        self.address.as_ref()
    }

    pub fn site(&self, host: Host) -> Site<'_> {
        Site::new(host, self.viewer.as_ref(), self.address.as_ref()).of_channel(self.channel())
    }

    pub fn matches(&self) -> &[Summary] {
        &self.matches
    }

    /// Adds a match, or replaces the one with its key. The site takes the name of a new match's channel.
    pub fn put(&mut self, summary: Summary) {
        if self.matches.iter().all(|known| known.key != summary.key) {
            self.name_channel(summary.channel());
        }
        match self.matches.iter_mut().find(|known| known.key == summary.key) {
            Some(known) => *known = summary,
            None => self.matches.push(summary),
        }
    }

    pub fn retain(&mut self, keep: impl FnMut(&Summary) -> bool) {
        self.matches.retain(keep);
    }
}
