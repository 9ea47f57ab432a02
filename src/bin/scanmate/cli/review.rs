//! `scanmate review`: fills the store, and then serves the page.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::Duration;

use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;
use scanmate::Input;

use super::args::{Cli, Review};
use super::exit::{Exit, Stop};
use super::report::Report;
use super::terminal::{BAR, say};
use super::{interrupt, setup};
use crate::review::{Server, Session};

/// Where corrections are kept when no `--store` is given.
const DEFAULT_STORE: &str = "scanmate.db";

pub fn run(cli: &Cli, options: &Review) -> Result<Exit, Stop> {
    let scanner = setup::scanner(cli)?;
    let files = setup::files(&setup::paths(cli, &options.inputs)?);
    let path = cli.running.store.as_deref().unwrap_or(Path::new(DEFAULT_STORE));
    let store = setup::store(path)?;
    interrupt::handle(Duration::ZERO, Some(store.clone()), || BAR.finish_and_clear());
    let failure = |error| Stop::failure(path.display(), error);
    let session = Session::new(scanner, store, setup::threads(cli)).map_err(failure)?;
    import(&session, &files, cli.output.quiet).map_err(failure)?;
    say(format!("corrections are kept in {}; Ctrl-C stops the page", path.display()));

    let place = options.listen.map_or_else(|| "this machine".into(), |address| address.to_string());
    let server = Server::bind(options.listen)
        .map_err(|error| Stop::failure(format!("cannot listen on {place}"), error))?;
    let _ = writeln!(io::stdout(), "{}", server.address());
    if options.listen.is_some() {
        invite_phones(&server.address_in_network());
    }
    if !options.no_open && io::stdout().is_terminal() {
        // Without a browser, the printed address will do.
        let _ = open::that_detached(server.address());
    }
    server.run(session).map_err(|error| Stop::failure("the page cannot be served", error))?;
    Ok(Exit::Success)
}

fn import(session: &Session, files: &[Input], is_quiet: bool) -> scanmate::Result<()> {
    let mut report = Report::new(files.len(), is_quiet || files.is_empty());
    session.import(files, &interrupt::INTERRUPTED, |event| report.note(event))?;
    report.close(true);
    Ok(())
}

fn invite_phones(address: &str) {
    say(format!("on a phone in this network, open {address}"));
    if let Ok(code) = QrCode::new(address) {
        let picture = code.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
        let _ = writeln!(io::stderr(), "{picture}");
    }
}
