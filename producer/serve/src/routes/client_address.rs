//! Whose request it is, for the limit on connections from one address.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use axum::extract::Request;

use crate::config::AddressRange;

/// The address of the connection or, if that is a trusted proxy, the one that it forwards for.
///
/// Each proxy adds an address at the end of `X-Forwarded-For`, and a client can write anything before those. So the
/// list is read from its end, and only for as long as each address belongs to a trusted proxy.
pub(super) fn client_address(request: &Request, trusted: &[AddressRange]) -> IpAddr {
    let peer = request.extensions().get::<SocketAddr>().map_or(Ipv4Addr::UNSPECIFIED.into(), SocketAddr::ip);
    let lists = request.headers().get_all("x-forwarded-for").iter().rev();
    let mut forwarded = lists.flat_map(|list| list.as_bytes().rsplit(|&byte| byte == b',')).map(parse);
    let mut address = peer.to_canonical();
    while trusted.iter().any(|proxy| proxy.contains(address))
        && let Some(Some(next)) = forwarded.next()
    {
        address = next.to_canonical();
    }
    address
}

/// Some proxies add the port.
fn parse(text: &[u8]) -> Option<IpAddr> {
    let text = std::str::from_utf8(text).ok()?.trim();
    text.parse().or_else(|_| text.parse().map(|with_port: SocketAddr| with_port.ip())).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_trusted_proxy_added_is_believed() {
        let trusted = ["127.0.0.1", "10.0.0.0/8"].map(|range| range.parse().unwrap());
        for (peer, lists, expected) in [
            ("192.0.2.9:1", &["198.51.100.1"][..], "192.0.2.9"),
            ("127.0.0.1:1", &[], "127.0.0.1"),
            ("127.0.0.1:1", &["198.51.100.1, 192.0.2.2"], "192.0.2.2"),
            ("[::ffff:127.0.0.1]:1", &["198.51.100.1", "192.0.2.2:80, 10.1.1.1"], "192.0.2.2"),
            ("127.0.0.1:1", &["junk, [2001:db8::1]:80"], "2001:db8::1"),
            ("127.0.0.1:1", &["198.51.100.1, unknown"], "127.0.0.1"),
        ] {
            let request = Request::builder().extension(peer.parse::<SocketAddr>().unwrap());
            let request =
                lists.iter().fold(request, |request, list| request.header("x-forwarded-for", *list));
            let address = client_address(&request.body(Default::default()).unwrap(), &trusted);
            assert_eq!(address.to_string(), expected, "{lists:?}");
        }
    }
}
