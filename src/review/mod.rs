//! `scanmate review`: a local web page for settling doubts, served by the binary itself.

mod api;
mod guard;
mod http;
mod view;
mod wire;

use std::io::{self, IsTerminal, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::process::{Command, Stdio};

use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;
use scanmate::{Batch, Scanner, Store};

use self::api::Api;
use self::guard::Guard;
use crate::cli::{Exit, Stop, say};

/// Where corrections are kept when no `--store` is given.
pub const DEFAULT_STORE: &str = "scanmate.db";
/// Connections that are served at once. A browser opens six, some of which it leaves idle.
const THREADS: usize = 32;

/// Serves until the process is ended. With `listen`, other machines may connect if they have the token.
pub fn serve(
    scanner: &Scanner,
    batch: Batch,
    store: &Store,
    listen: Option<SocketAddr>,
    opens_browser: bool,
) -> Result<Exit, Stop> {
    let wanted = listen.unwrap_or((Ipv4Addr::LOCALHOST, 0).into());
    let server = TcpListener::bind(wanted)
        .map_err(|error| Stop::failure(format!("cannot listen on {wanted}"), error))?;
    let bound = server.local_addr().unwrap_or(wanted);
    let guard = Guard::new(bound.port(), listen.is_some()).map_err(|error| {
        Stop::failure("cannot make a token", io::Error::other(error.to_string()))
    })?;

    let address = guard.address(if bound.ip().is_unspecified() {
        Ipv4Addr::LOCALHOST.into()
    } else {
        bound.ip()
    });
    let _ = writeln!(io::stdout(), "{address}");
    if listen.is_some() {
        let for_phones = guard.address(
            network_address().filter(|_| bound.ip().is_unspecified()).unwrap_or(bound.ip()),
        );
        say(format!("on a phone in this network, open {for_phones}"));
        if let Ok(code) = QrCode::new(&for_phones) {
            let _ = writeln!(
                io::stderr(),
                "{}",
                code.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build()
            );
        }
    }
    if opens_browser && io::stdout().is_terminal() {
        open_browser(&address);
    }

    let api = Api::new(scanner, batch, store);
    std::thread::scope(|scope| {
        for _ in 0..THREADS {
            let _ = std::thread::Builder::new().stack_size(16 << 20).spawn_scoped(scope, || {
                // A browser that has gone away needs no answer.
                server
                    .incoming()
                    .flatten()
                    .for_each(|stream| drop(http::answer(&stream, &guard, &api)))
            });
        }
    });
    Ok(Exit::Success)
}

/// This machine's address on its local network.
fn network_address() -> Option<IpAddr> {
    let addresses = if_addrs::get_if_addrs().ok()?.into_iter().map(|interface| interface.ip());
    addresses
        .filter(|address| address.is_ipv4() && !address.is_loopback())
        .min_by_key(|address| !address.to_string().starts_with("192.168."))
}

fn open_browser(address: &str) {
    let opener = if cfg!(target_os = "macos") {
        "open"
    } else if cfg!(windows) {
        "explorer"
    } else {
        "xdg-open"
    };
    // Without an opener, the printed address does.
    let _ = Command::new(opener).arg(address).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
}
