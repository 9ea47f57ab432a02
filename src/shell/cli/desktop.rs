//! `--copy` and `--open`: hands results to other programs.

use std::ffi::OsString;
use std::io;

use super::args::Output;
use super::clipboard;
use super::exit::Stop;
use super::terminal::say;
use crate::{Finding, Writer, lichess_link};

/// A book must not open hundreds of tabs.
const MOST_OPENED: usize = 8;

/// The results that have not been handed over yet.
pub struct Desktop<'a> {
    options: &'a Output,
    /// What starts this command again.
    program: &'a [OsString],
    findings: Vec<Finding>,
}

impl<'a> Desktop<'a> {
    pub fn new(options: &'a Output, program: &'a [OsString]) -> Self {
        Self { options, program, findings: Vec::new() }
    }

    pub fn add(&mut self, finding: &Finding) {
        if (self.options.copy || self.options.open) && finding.status().is_some() {
            self.findings.push(finding.clone());
        }
    }

    pub fn forget(&mut self) {
        self.findings.clear();
    }

    /// Copies the results as `writer` writes them, and opens them. With none, it does nothing.
    pub fn hand_over(&mut self, writer: Writer<Vec<u8>>) -> Result<(), Stop> {
        let findings = std::mem::take(&mut self.findings);
        if self.options.copy && !findings.is_empty() {
            let text =
                text_of(&findings, writer).map_err(|error| Stop::failure("--copy", error))?;
            clipboard::copy(text.trim_end(), self.program)?;
        }
        if self.options.open {
            for link in findings.iter().take(MOST_OPENED).map(lichess_link) {
                open::that_detached(&link).map_err(|error| {
                    Stop::failure(format!("no browser could be started for {link}"), error)
                })?;
            }
            if findings.len() > MOST_OPENED {
                say(format!(
                    "only the first {MOST_OPENED} of {} were opened; --format lichess prints all links",
                    findings.len()
                ));
            }
        }
        Ok(())
    }
}

fn text_of(findings: &[Finding], mut writer: Writer<Vec<u8>>) -> io::Result<String> {
    findings.iter().try_for_each(|finding| writer.write(finding))?;
    String::from_utf8(writer.into_inner()).map_err(io::Error::other)
}
