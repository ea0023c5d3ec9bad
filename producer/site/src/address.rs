use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use url::Url;

/// Where a site's front page is. Pages need it only for link previews, embed code and the page for a wrong path.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Address(Url);

impl Address {
    /// From the host's root, with a slash at each end.
    pub(crate) fn path(&self) -> &str {
        self.0.path()
    }
}

impl FromStr for Address {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_plain = |url: &Url| {
            matches!(url.scheme(), "http" | "https")
                && (url.username(), url.password(), url.query(), url.fragment()) == ("", None, None, None)
                && !url.path().starts_with("//")
        };
        let url = Url::parse(&format!("{}/", text.trim().trim_end_matches('/'))).ok().filter(is_plain);
        url.map(Self)
            .ok_or("expected the address of a folder on the web, such as https://example.com/football/")
    }
}

/// Ends in a slash.
impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl TryFrom<String> for Address {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Address> for String {
    fn from(address: Address) -> Self {
        address.0.into()
    }
}
