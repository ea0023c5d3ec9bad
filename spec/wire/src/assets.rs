//! Which avatars, faces and spoken lines a stream may have fetched.
//!
//! A stream is not trusted. Left unchecked, its URIs could read a machine's files or probe its network.

use url::Url;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    #[error("it lies outside the stream's own server or folder, and remote assets are not allowed")]
    OtherServer,
    #[error("it lies outside the stream's own folder")]
    OtherFolder,
    #[error("{0}: URIs are not supported")]
    Scheme(String),
    #[error(transparent)]
    NotAUri(#[from] url::ParseError),
}

/// Where `uri` is, for a stream read from `source`: on the source's own origin, or in its own folder.
/// `allow_remote` admits any web server. Standard input and a dropped file have no `source`.
///
/// Ask again with the target of each redirect.
pub fn resolve(source: Option<&Url>, uri: &str, allow_remote: bool) -> Result<Url, Refusal> {
    let base = source.map(as_http);
    let url = Url::options().base_url(base.as_ref()).parse(uri)?;
    match url.scheme() {
        "http" | "https"
            if allow_remote || base.as_ref().is_some_and(|base| base.origin() == url.origin()) =>
        {
            Ok(url)
        }
        "http" | "https" => Err(Refusal::OtherServer),
        "file" => match base.and_then(|base| base.make_relative(&url)) {
            Some(relative) if !relative.starts_with("../") => Ok(url),
            _ => Err(Refusal::OtherFolder),
        },
        other => Err(Refusal::Scheme(other.to_owned())),
    }
}

/// The `http(s)` URL of a `ws(s)` one. Others come back as they are.
pub fn as_http(url: &Url) -> Url {
    let mut http = url.clone();
    if let Some(secure) = url.scheme().strip_prefix("ws") {
        _ = http.set_scheme(&format!("http{secure}"));
    }
    http
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_reaches_only_its_own_origin() {
        let source = "wss://a.test/v1/match".parse().unwrap();
        let found = |uri| resolve(Some(&source), uri, false).map(String::from);
        assert_eq!(found("audio/1.wav").unwrap(), "https://a.test/v1/audio/1.wav");
        for uri in
            ["//b.test/x", "\\\\b.test/x", "http://a.test/x", "https://a.test:8/x", "https://a.test@b.test/"]
        {
            assert_eq!(found(uri), Err(Refusal::OtherServer), "{uri}");
        }
        assert_eq!(found("file:///match/x"), Err(Refusal::OtherFolder));
        assert!(found("javascript:0").is_err() && found("blob:https://a.test/1").is_err());
        assert!(resolve(None, "x.png", true).is_err());
        assert!(resolve(None, "https://b.test/x.png", true).is_ok());
    }
}
