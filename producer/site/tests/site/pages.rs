use touchline_model::{EventKind, testing};
use touchline_site::{Address, App, Host, Mode, Page, Site, Summary};

use crate::{MINUTE, event, first_half, live, named, summary_of, viewer};

fn all_pages(site: Site, summary: &Summary) -> [Page; 5] {
    [
        site.front_page(&[summary.clone(), summary.clone().with_key("other")]),
        site.match_page(summary, Mode::Live, "../../"),
        site.match_page(summary, Mode::Replay, "../../"),
        site.watch_page("../"),
        site.missing_page("../"),
    ]
}

fn values<'a>(html: &'a str, attribute: &str) -> Vec<&'a str> {
    html.split(&format!(" {attribute}=\"")).skip(1).map(|rest| rest.split('"').next().unwrap()).collect()
}

#[test]
fn a_streams_text_adds_no_tag_or_attribute() {
    let (app, markup) = (viewer(), |page: &Page| page.html.matches(['<', '>', '"']).collect::<String>());
    let site = Site::new(Host::Server, app.manifest(), None);
    let hostile = all_pages(site, &named(r#""></textarea><b x=">&"#));
    for (plain, hostile) in all_pages(site, &named("plain")).iter().zip(&hostile) {
        assert_eq!(markup(plain), markup(hostile));
    }
    assert!(hostile[1].html.contains("<bdi>&quot;&gt;&lt;/textarea&gt;&lt;b x=&quot;&gt;&amp;</bdi>"));
}

#[test]
fn every_link_is_relative_and_nothing_is_inline() {
    let (app, address) = (viewer(), "https://example.com/tv".parse().unwrap());
    for host in [Host::Server, Host::Folder, Host::Bucket] {
        for Page { html, policy, .. } in all_pages(Site::new(host, app.manifest(), Some(&address)), &live()) {
            for url in
                ["href", "src", "data-src", "data-socket"].into_iter().flat_map(|name| values(&html, name))
            {
                assert!(!url.starts_with('/') && !url.contains("//"), "{url}");
            }
            assert!(html.contains(&policy) && policy.starts_with("default-src 'none'"));
            assert!(
                !policy.contains("unsafe-inline") && !html.contains(" style=\"") && !html.contains("<style")
            );
            assert_eq!(html.matches("<script").count(), html.matches("\"></script>").count());
        }
    }
}

#[test]
fn a_match_page_follows_the_edge_only_while_there_is_one() {
    let app = viewer();
    let data = |host, summary: &Summary, mode| {
        let html = Site::new(host, app.manifest(), None).match_page(summary, mode, "../").html;
        ["data-mode", "data-src", "data-socket"].map(|name| values(&html, name).concat())
    };
    assert_eq!(
        data(Host::Server, &live(), Mode::Live),
        ["live", "../streams/cup/live.m3u8", "../v1/match/cup"]
    );
    assert_eq!(data(Host::Bucket, &live(), Mode::Live), ["live", "../streams/cup/live.m3u8", ""]);
    let replay = ["replay", "../streams/cup/archive.m3u8", ""];
    assert_eq!(data(Host::Server, &live(), Mode::Replay), replay);
    assert_eq!(data(Host::Server, &live().no_longer_live(), Mode::Live), replay);
}

#[test]
fn only_the_watch_page_may_reach_other_hosts() {
    let pages = all_pages(Site::new(Host::Folder, None, None), &live());
    assert_eq!(pages.map(|page| page.policy.contains("https:")), [false, false, false, true, false]);
}

#[test]
fn without_a_viewer_the_page_says_how_to_get_one() {
    for app in [App::default(), viewer()] {
        let html = Site::new(Host::Folder, app.manifest(), None).watch_page("../").html;
        assert_eq!(html.contains("scripts/build"), app.manifest().is_none());
        assert_eq!(html.contains("../app/main-1.js"), app.manifest().is_some());
    }
}

#[test]
fn previews_name_the_card_at_the_sites_address() {
    let address = "https://example.com/tv".parse().unwrap();
    let html = Site::new(Host::Folder, None, Some(&address)).match_page(&live(), Mode::Live, "../../").html;
    assert!(html.contains(r#""og:image" content="https://example.com/tv/match/cup/card.png?v="#));
    assert!(html.contains(r#""og:title" content="Home 2–1 Away""#));
    for bad in ["example.com", "javascript:alert(1)", "https://a:b@example.com", "https://example.com/?a"] {
        assert!(bad.parse::<Address>().is_err(), "{bad}");
    }
}

#[test]
fn the_front_page_leads_with_a_live_match_and_links_each_goal() {
    let over = [first_half(), vec![event(41 * MINUTE, EventKind::MatchEnd)]].concat();
    let over = summary_of(testing::init(), over, true);
    let matches = [over.clone().with_key("older"), live(), over.with_key("newer")];
    let html = Site::new(Host::Folder, None, None).front_page(&matches).html;
    assert_eq!(values(&html, "data-match"), ["cup", "newer", "older"]);
    assert_eq!(values(&html, "data-news")[..2], ["Live: Home 2, Away 1", "Full time: Home 2, Away 1"]);
    assert!(html.contains(r#"<a href="replay/cup/?t=592.5s" aria-label="11': watch the goal by Home 9">"#));
}
