use std::io::{BufRead, BufReader, Write, copy};
use std::net::{TcpListener, TcpStream};

use touchline_model::testing;

use crate::{Run, Scratch, command, serve};

#[test]
fn a_plain_socket_goes_through_a_proxy_by_a_tunnel() {
    let scratch = Scratch::new();
    let (_server, address) = serve(&[&scratch.stream("replay", &testing::jogging_match(1000, 100))]);
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let proxy_url = format!("http://ann:secret@{}", listener.local_addr().unwrap());
    // Whatever it is asked for, it leads to that server.
    let proxy = std::thread::spawn(move || {
        let mut client = listener.accept().unwrap().0;
        let mut from_client = BufReader::new(client.try_clone().unwrap());
        let head: Vec<_> =
            (&mut from_client).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
        let mut server = TcpStream::connect(address).unwrap();
        let mut to_server = server.try_clone().unwrap();
        std::thread::spawn(move || copy(&mut from_client, &mut to_server));
        _ = copy(&mut server, &mut client);
        head
    });
    let mut info = command(&["info", "ws://match.localhost/", "--json"]);
    for name in ["NO_PROXY", "no_proxy", "ALL_PROXY", "all_proxy", "http_proxy"] {
        info.env_remove(name);
    }
    assert_eq!(Run::of(info.env("HTTP_PROXY", proxy_url)).json()["frames"], 11);
    let head = proxy.join().unwrap();
    assert_eq!(head[0], "CONNECT match.localhost:80 HTTP/1.1");
    assert!(head.iter().any(|line| line.ends_with("Basic YW5uOnNlY3JldA==")), "{head:?}");
}
