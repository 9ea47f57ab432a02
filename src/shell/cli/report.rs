//! Tells a person, on standard error, how a run goes and how it went.

use std::io::{self, IsTerminal};

use crate::{Event, Finding, Status};
use indicatif::{ProgressDrawTarget, ProgressStyle};

use super::exit::Exit;
use super::terminal::{BAR, say};

/// The bar counts thousandths of a file, so that it moves through a long PDF.
const STEPS_PER_FILE: f64 = 1000.0;

#[derive(Default)]
pub struct Report {
    /// Whether doubts are said too, since the results may leave them out, as bare FENs do.
    pub lists_doubts: bool,
    /// Whether the results hide their doubts, so that their count is always said.
    pub counts_unchecked: bool,
    pub games_without_card: usize,
    is_quiet: bool,
    files: usize,
    diagrams: usize,
    games: usize,
    to_check: usize,
    empty: usize,
    unreadable: usize,
}

impl Report {
    pub fn new(is_quiet: bool) -> Self {
        Self { is_quiet, ..Self::default() }
    }

    /// Shows the bar for a batch of so many `files`.
    pub fn expect(&mut self, files: usize) {
        self.files += files;
        if !self.is_quiet && io::stderr().is_terminal() {
            if let Ok(style) = ProgressStyle::with_template("{wide_bar} {percent:>3}%, {eta} left")
            {
                BAR.set_style(style);
            }
            BAR.reset();
            BAR.set_length((files as f64 * STEPS_PER_FILE) as u64);
            BAR.set_draw_target(ProgressDrawTarget::stderr());
        }
    }

    fn remark(&self, message: String) {
        if !self.is_quiet {
            say(message);
        }
    }

    pub fn note(&mut self, event: &Event) {
        match event {
            Event::Progress { files, .. } => BAR.set_position((files * STEPS_PER_FILE) as u64),
            Event::Nothing { source, advice, .. } => {
                self.empty += 1;
                self.remark(format!("{source}: {advice}"));
            }
            Event::Skipped { source, reason, .. } => {
                self.remark(format!("{source}: skipped: {reason}"))
            }
            Event::Found(finding) => self.note_finding(finding),
            _ => {}
        }
    }

    fn note_finding(&mut self, finding: &Finding) {
        let source = finding.sources().first().cloned().unwrap_or_default();
        let doubts = match finding {
            Finding::Diagram(diagram) => {
                self.diagrams += 1;
                diagram.reasons()
            }
            Finding::Game(game) => {
                self.games += 1;
                game.reasons()
            }
            Finding::Error(failure) => {
                self.unreadable += 1;
                return say(format!("{source}: {}", failure.message));
            }
        };
        if finding.status() == Some(Status::Check) {
            self.to_check += 1;
            if self.lists_doubts {
                self.remark(format!("{source}: check {}", doubts.join("; ")));
            }
        }
    }

    /// Prints the summary, if a person is watching and it says something new. Gives the exit status.
    pub fn close(self, is_watched: bool) -> Exit {
        BAR.finish_and_clear();
        let found = self.diagrams + self.games;
        let has_said_nothing = found + self.empty + self.unreadable == 0;
        let is_news = self.files > 1 || found > 1;
        if is_watched && is_news || has_said_nothing || self.games_without_card > 0 {
            self.remark(self.summary());
        }
        if self.counts_unchecked && found > 0 {
            let kinds = if self.diagrams == 0 { "games" } else { "games and diagrams" };
            self.remark(format!("unchecked {kinds}: {} of {found}", self.to_check));
        }
        if found > 0 && self.unreadable == 0 { Exit::Success } else { Exit::Failure }
    }

    fn summary(&self) -> String {
        let counted = |count: usize, one: &str, many: &str| match count {
            0 => None,
            1 => Some(format!("1 {one}")),
            _ => Some(format!("{count} {many}")),
        };
        let verdict = match (self.diagrams + self.games, self.to_check) {
            (0, _) => "nothing found".into(),
            (_, 0) => "all sure".into(),
            (_, count) => format!("{count} to check"),
        };
        let parts = [
            counted(self.diagrams, "diagram", "diagrams"),
            counted(self.games, "game", "games"),
            Some(verdict),
            counted(
                self.games_without_card,
                "whole game without a card",
                "whole games without a card",
            ),
            counted(self.empty, "page without chess", "pages without chess"),
            counted(self.unreadable, "unreadable", "unreadable"),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}
