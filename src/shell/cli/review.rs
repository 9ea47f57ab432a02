//! `scanmate review`: fills the store, and then serves the page.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crate::Input;
use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;

use super::args::{Cli, Review};
use super::exit::{Exit, Stop};
use super::report::Report;
use super::terminal::{BAR, say};
use super::watch::Arrivals;
use super::{interrupt, setup};
use crate::shell::review::Session;
use crate::shell::server::Server;

/// Where corrections are kept when no `--store` is given.
const DEFAULT_STORE: &str = "scanmate.db";

pub fn run(cli: &Cli, options: &Review) -> Result<Exit, Stop> {
    let scanner = setup::scanner(cli)?;
    let path = cli.running.store.as_deref().unwrap_or(Path::new(DEFAULT_STORE));
    let mut paths = setup::paths(cli, &options.inputs);
    let arrivals = cli.running.watch.then(|| Arrivals::new(cli, &paths, Some(path))).transpose()?;
    paths.extend(setup::listed(cli)?);
    let files = [setup::files(&paths), setup::pasted(cli)?].concat();
    let store = setup::store(path)?;
    interrupt::handle(Duration::ZERO, Some(store.clone()), || BAR.finish_and_clear());
    let failure = |error| Stop::failure(path.display(), error);
    let session = Arc::new(Session::new(scanner, store, setup::threads(cli)).map_err(failure)?);
    import(&session, &files, cli.output.quiet).map_err(failure)?;
    if let Some(arrivals) = arrivals {
        let (session, is_quiet) = (session.clone(), cli.output.quiet);
        std::thread::spawn(move || {
            for files in arrivals {
                import(&session, &files, is_quiet).unwrap_or_else(say);
            }
        });
    }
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

fn import(session: &Session, files: &[Input], is_quiet: bool) -> crate::Result<()> {
    let mut report = Report::new(is_quiet || files.is_empty());
    report.expect(files.len());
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
