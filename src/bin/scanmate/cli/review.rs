//! `scanmate review`: fills the store, and then serves the page.

use std::io::{self, IsTerminal, Write};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Command, Stdio};

use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;
use scanmate::{Batch, Input, Scanner, Store};

use super::args::Cli;
use super::exit::{Exit, Stop, say};
use super::report::Report;
use crate::review::Server;

/// Where corrections are kept when no `--store` is given.
const DEFAULT_STORE: &str = "scanmate.db";

pub fn run(
    cli: &Cli,
    scanner: &Scanner,
    files: &[Input],
    listen: Option<SocketAddr>,
    opens_browser: bool,
) -> Result<Exit, Stop> {
    let path = cli.running.store.as_deref().unwrap_or(Path::new(DEFAULT_STORE));
    let store = Store::open(path).map_err(|error| Stop::failure(path.display(), error))?;
    let mut batch = Batch::new(scanner);
    (batch.threads, batch.store) = (cli.running.jobs.unwrap_or(0).into(), Some(&store));
    let mut report = Report::new(files.len(), cli.output.quiet || files.is_empty(), false);
    let imported = batch.run(files, |event| {
        report.note(&event);
        Ok(())
    });
    imported.map_err(|error| Stop::failure(path.display(), error))?;
    report.close(true);
    say(format!("corrections are kept in {}; Ctrl-C stops the page", path.display()));

    let place = listen.map_or_else(|| "this machine".into(), |address| address.to_string());
    let server = Server::bind(listen)
        .map_err(|error| Stop::failure(format!("cannot listen on {place}"), error))?;
    let _ = writeln!(io::stdout(), "{}", server.address());
    if listen.is_some() {
        invite_phones(&server.address_in_network());
    }
    if opens_browser && io::stdout().is_terminal() {
        open_browser(&server.address());
    }
    server.run(scanner, batch, &store);
    Ok(Exit::Success)
}

fn invite_phones(address: &str) {
    say(format!("on a phone in this network, open {address}"));
    if let Ok(code) = QrCode::new(address) {
        let picture = code.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
        let _ = writeln!(io::stderr(), "{picture}");
    }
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
