//! Accepts connections and speaks HTTP on them.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpSocket, TcpStream};

use crate::context::Context;

/// Viewers reconnecting after an outage arrive all at once.
const BACKLOG: u32 = 4096;
/// Left alone, the kernel would queue megabytes, which is minutes of stale play, for each slow viewer.
const SEND_BUFFER_BYTES: u32 = 64 << 10;
/// For a request's head, and for an idle connection.
const REQUEST_WAIT: Duration = Duration::from_secs(20);
const MAX_HEAD_BYTES: usize = 32 << 10;

pub(crate) fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // Lets a restart take the port at once. On Windows it would let two servers share one.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.set_send_buffer_size(SEND_BUFFER_BYTES)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

pub(crate) async fn accept(context: Arc<Context>, listener: TcpListener, router: Router) {
    loop {
        match listener.accept().await {
            Ok((socket, peer)) => {
                _ = context.tasks.spawn(serve(context.clone(), router.clone(), socket, peer))
            }
            // Out of file descriptors, most likely: some will be freed.
            Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
        }
    }
}

async fn serve(context: Arc<Context>, router: Router, socket: TcpStream, peer: SocketAddr) {
    _ = socket.set_nodelay(true);
    // An event stream has no pongs, so only the kernel can tell that its viewer has vanished.
    #[cfg(target_os = "linux")]
    let _ = rustix::net::sockopt::set_tcp_user_timeout(&socket, 60_000);
    let service = TowerToHyperService::new(router);
    let service = service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
        request.extensions_mut().insert(peer);
        service.call(request)
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .title_case_headers(true)
        .header_read_timeout(REQUEST_WAIT)
        .max_buf_size(MAX_HEAD_BYTES)
        .serve_connection(TokioIo::new(socket), service)
        .with_upgrades();
    let mut connection = std::pin::pin!(connection);
    tokio::select! {
        _ = &mut connection => return,
        () = context.shutdown.cancelled() => connection.as_mut().graceful_shutdown(),
    }
    _ = connection.await;
}

/// Raises this process's limit on open files as far as it goes, and gives it. A server does so by itself.
pub fn raise_file_limit() -> Option<u64> {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let limit = getrlimit(Resource::Nofile);
        // macOS says "unlimited", and refuses that.
        _ = setrlimit(
            Resource::Nofile,
            Rlimit { current: limit.maximum.or(Some(10_240)).max(limit.current), ..limit },
        );
        getrlimit(Resource::Nofile).current
    }
    #[cfg(not(unix))]
    None
}
