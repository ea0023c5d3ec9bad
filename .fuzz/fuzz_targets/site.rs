//! A site's list of matches, and the pages made from it.
#![no_main]

mod extremes;

use touchline_site::{Host, Index};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(index) = Index::parse(bytes) else { return };
    let site = index.site(Host::Folder);
    _ = (site.front_file(index.matches()), site.fixed_files());
    index.matches().iter().for_each(|summary| drop(site.match_files(summary)));
});
